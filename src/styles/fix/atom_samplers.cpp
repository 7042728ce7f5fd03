// The fixes that keep samples of each atom: ave/atom and store/state.

#include "src/lammps/atom_samplers.h"
#include "src/lammps/histograms.h"

#include "error.h"
#include "fix_ave_atom.h"
#include "fix_ave_histo_weight.h"
#include "fix_store_state.h"
#include "src/core/access_survey.h"
#include "src/core/formula/compiled_variables.h"
#include "src/core/formula/fix_variables.h"
#include "src/core/registry.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {

namespace {

// It queues nothing in a step: a sample is taken once the host has waited for the step's end.
struct BetweenSteps final : StepAction {
  using StepAction::StepAction;

  bool acts_only_after_forces() const override { return true; }
};

// The base of both. While the atoms are on the device, so are the samples, and the CPU class's
// array gets them only when host code may read it or move its rows.
template <class Cpu>
class AtomSamplerGPU : public FixOnDevice<Cpu, BetweenSteps>, public DeviceAtomValues {
  using Base = FixOnDevice<Cpu, BetweenSteps>;

 public:
  using Base::Base;

  void init() override {
    Base::init();
    current_ = Current::on_host;
  }

  std::string obstacle() const override {
    const bool needs_host = access_when_yielding().whole_atoms || reads_itself();
    return needs_host ? "an input or option that only the host has" : "";
  }

  bool sees_wrapping() const override {
    const AtomQuantities inputs = sampled_by(*this).value_or(AtomQuantities{});
    return std::any_of(inputs.begin(), inputs.end(), [&](const AtomQuantity& input) {
      if (input.variable.empty()) return input.value.kind == AtomValue::Kind::position;
      return FixVariables::see_wrapping(*this->lmp, {input.variable.c_str()});
    });
  }

  StepAction& send_state() override { return this->action(); }

  bool yield_end_of_step(LAMMPS_NS::bigint /*step*/, EarlierFixes /*earlier*/) override {
    return true;
  }
  Access access_when_yielding() const override {
    return access_of_sample(*this->lmp, sampled_by(*this));
  }

  void end_of_step() override {
    if (!this->context().atoms.device_leads()) {
      current_ = Current::on_host;
      return Base::end_of_step();
    }
    const std::vector<AtomValue> values =
        this->context().sampling.values_of(sampled_by(*this).value(), this->groupbit);
    const SamplePlace place = count_sample(*this);
    System& system = this->context().system;
    if (!sums_) sums_.emplace(system, "per-atom values of fixes", width());
    if (place.index == 0) {
      sums_->renew();
    } else if (current_ == Current::on_host) {
      sums_->load(reader());
    } else {
      sums_->follow(reader());
    }
    add_to_averages(system, this->groupbit, values, place, *sums_);
    current_ = Current::on_device;
  }

  // For dumps and formulas.
  const double* evaluate_on_device() override {
    if (this->update->ntimestep % this->peratom_freq != 0) {
      this->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                       "Fix in variable not computed at compatible time: fix {} has values only "
                       "every {} steps, so read it on those",
                       this->id, this->peratom_freq);
    }
    if (!sums_) sums_.emplace(this->context().system, "per-atom values of fixes", width());
    if (current_ != Current::on_host) {
      sums_->follow(reader());
      return sums_->data();
    }
    sums_->load(reader());
    if (device_form(this) != nullptr) current_ = Current::on_both;
    return sums_->data();
  }

  void fetch_atom_state() override {
    if (current_ != Current::on_device) return;
    sums_->download(rows());
    current_ = Current::on_both;
  }
  void before_host_rebuild() override { fetch_atom_state(); }
  void before_migration(const std::vector<int>& leavers) override {
    if (current_ == Current::on_device) sums_->download(leavers, rows());
  }
  void update_topology() override {
    if (current_ == Current::on_device) sums_->follow(reader());
  }

 private:
  enum class Current { on_host, on_device, on_both };

  // The CPU class would show such a formula its array half updated.
  bool reads_itself() const {
    const auto is_own = [&](const AtomQuantity& read) { return read.rows == this; };
    const AtomQuantities inputs = sampled_by(*this).value_or(AtomQuantities{});
    return std::any_of(inputs.begin(), inputs.end(), [&](const AtomQuantity& input) {
      const auto formula = CompiledVariables::compile(*this->lmp, {input.variable.c_str()});
      return formula &&
             std::any_of(formula->quantities().begin(), formula->quantities().end(), is_own);
    });
  }

  int width() const { return max(this->size_peratom_cols, 1); }
  double* rows() const {
    if (this->size_peratom_cols == 0) return this->vector_atom;
    return this->array_atom != nullptr ? this->array_atom[0] : nullptr;
  }
  CarriedValues::Reader reader() const {
    return [rows = rows(), width = width()](int host, double* values) {
      std::copy_n(rows + std::int64_t{host} * width, width, values);
    };
  }

  std::optional<CarriedValues> sums_;
  Current current_ = Current::on_host;
};

// LAMMPS's class neither has its computes work afresh nor asks for the tallies that they need, so
// between two outputs it stores the same values again.
struct AverageGPU final : AtomSamplerGPU<LAMMPS_NS::FixAveAtom> {
  AverageGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
      : AtomSamplerGPU(lmp, count, arguments) {
    create_attribute = 1;
  }

  // LAMMPS leaves a new atom with whatever was in its place.
  void set_arrays(int index) override {
    std::fill_n(size_peratom_cols == 0 ? vector_atom + index : array_atom[index],
                max(size_peratom_cols, 1), 0.0);
  }
};

class StoreStateGPU final : public AtomSamplerGPU<LAMMPS_NS::FixStoreState> {
 public:
  using AtomSamplerGPU::AtomSamplerGPU;

  void setup(int vflag) override {
    AtomSamplerGPU::setup(vflag);
    if (!recomputes()) return;
    ask_for_tallies();
    context().report.note(
        "fix store/state evaluates its computes each time, where the CPU may reuse older values");
  }

  void end_of_step() override {
    if (recomputes()) modify->clearstep_compute();
    AtomSamplerGPU::end_of_step();
    if (recomputes()) ask_for_tallies();
  }

 private:
  bool recomputes() const { return nevery > 0 && stores_computed_values(*this); }
  void ask_for_tallies() { modify->addstep_compute((update->ntimestep / nevery + 1) * nevery); }
};

// Like fix ave/histo, it is binned on the device by HostReaders.
struct WeightedHistogram final : LAMMPS_NS::FixAveHistoWeight {
  using FixAveHistoWeight::FixAveHistoWeight;

  void post_constructor() override { use_plain_name(style); }
  void end_of_step() override {
    with_true_weights(*this, [this] { FixAveHistoWeight::end_of_step(); });
  }
};

}  // namespace

void add_atom_samplers(Registry& registry) {
  registry.fix<WeightedHistogram>("ave/histo/weight/gpu");
  registry.fix<AverageGPU>("ave/atom/gpu");
  registry.fix<StoreStateGPU>("store/state/gpu");
}

}  // namespace tessera
