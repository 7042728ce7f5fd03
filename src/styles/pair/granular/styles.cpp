#include "force.h"
#include "pair_gran_hertz_history.h"
#include "pair_gran_hooke.h"
#include "pair_granular.h"
#include "src/core/registry.h"
#include "src/lammps/contact_models.h"
#include "src/styles/pair/granular/grain_pair.h"

namespace tessera {
namespace {

// Joins a granular CPU class to a GrainPair. LAMMPS's own list stays, for single().
template <class Cpu>
class GrainPairOnDevice : public Cpu, public GrainPair {
 public:
  explicit GrainPairOnDevice(LAMMPS_NS::LAMMPS* lmp) : Cpu(lmp), GrainPair(lmp, *this) {
    // The device puts no force on ghosts, so a hybrid must not take its virial from f . r.
    this->no_virial_fdotr_compute = 1;
  }

  void init_style() override {
    HistoryFix::stand_in_during(*this->lmp, [&] { Cpu::init_style(); });
    init_device_style({this->fix_history, layout(), this->freeze_group_bit, obstacle()});
  }
  double init_one(int i, int j) override {
    const double cutoff = Cpu::init_one(i, j);
    note_type_pair(i, j, cutoff);
    return cutoff;
  }
  void compute(int eflag, int vflag) override {
    if (!compute_on_device(eflag, vflag)) Cpu::compute(eflag, vflag);
  }
  double single(int i, int j, int first_type, int second_type, double distance_sq,
                double coulomb_weight, double weight, double& force) override {
    prepare_single();
    return Cpu::single(i, j, first_type, second_type, distance_sq, coulomb_weight, weight, force);
  }
  void finish() override { summarize_run(); }

  Request start_tallies(int eflag, int vflag) override {
    this->ev_init(eflag, without_fdotr(vflag));
    return {this->vflag_global != 0, this->eflag_global != 0, this->vflag_atom != 0,
            this->eflag_atom != 0};
  }

 protected:
  virtual HistoryLayout layout() const = 0;
  virtual std::string obstacle() const { return {}; }
};

template <class Cpu, ContactLaws::Normal normal>
struct ClassicGrains final : GrainPairOnDevice<Cpu> {
  explicit ClassicGrains(LAMMPS_NS::LAMMPS* lmp) : GrainPairOnDevice<Cpu>(lmp) {
    // LAMMPS leaves it unset if the style comes from a restart file.
    this->limit_damping = 0;
  }

  HistoryLayout layout() const override {
    HistoryLayout spring;
    spring.size = 3;
    spring.sliding = 0;
    return spring;
  }

  ContactModel<double> model_of(int /*i*/, int /*j*/) const override {
    using Damping = ContactLaws::Damping;
    using Sliding = ContactLaws::Sliding;
    ContactModel<double> model{};
    model.laws.normal = normal;
    model.laws.mindlin = normal == ContactLaws::Normal::hertz;
    model.laws.damping = model.laws.mindlin ? Damping::viscoelastic : Damping::mass_velocity;
    model.laws.sliding = this->history != 0 ? Sliding::classic : Sliding::no_history;
    model.laws.limits_damping = this->limit_damping != 0;
    model.coefficients.stiffness = this->kn;
    model.coefficients.damping = this->gamman;
    model.coefficients.sliding = {this->kt, this->gammat, this->xmu};
    return model;
  }
};

struct Granular final : GrainPairOnDevice<LAMMPS_NS::PairGranular> {
  using GrainPairOnDevice::GrainPairOnDevice;

  void init_style() override {
    nondefault_history_transfer = 0;
    GrainPairOnDevice::init_style();
    layout_ = layout();
    if (cpu_reason().empty()) {
      nondefault_history_transfer = 1;
    } else if (force->pair == this) {
      // The fix of the mdr model looks for the style by its exact name.
      use_plain_name(force->pair_style);
    }
  }

  // The second grain sees the sliding spring reversed, but the rolling and twisting ones alike.
  void transfer_history(double* first, double* second, int first_type, int second_type) override {
    if (!cpu_reason().empty())
      return PairGranular::transfer_history(first, second, first_type, second_type);
    ContactHistory<double> history = layout_.read(first);
    history.sliding.xyz = -history.sliding.xyz;
    layout_.write(history, second);
  }

  HistoryLayout layout() const override {
    return read_layout({models_list, models_list + nmodels}, get_size_history());
  }
  std::string obstacle() const override {
    std::string found;
    for (int k = 0; k < nmodels && found.empty(); ++k) found = model_obstacle(*models_list[k]);
    return found;
  }
  ContactModel<double> model_of(int i, int j) const override {
    return read_model(*models_list[types_indices[i][j]]);
  }

 private:
  HistoryLayout layout_;
};

}  // namespace

void add_granular_pair_styles(Registry& registry) {
  using namespace LAMMPS_NS;
  using Normal = ContactLaws::Normal;
  registry.pair<ClassicGrains<PairGranHertzHistory, Normal::hertz>>("gran/hertz/history/gpu");
  registry.pair<ClassicGrains<PairGranHooke, Normal::hooke>>("gran/hooke/gpu");
  registry.pair<ClassicGrains<PairGranHookeHistory, Normal::hooke>>("gran/hooke/history/gpu");
  registry.pair<Granular>("granular/gpu");
}

}  // namespace tessera
