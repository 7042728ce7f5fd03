#include "src/core/registry.h"

#include <algorithm>

#include "domain.h"
#include "fix_deform.h"
#include "lib/dpd/dpd.h"
#include "modify.h"
#include "pair_dpd.h"
#include "pair_dpd_coul_slater_long.h"
#include "pair_dpd_tstat.h"
#include "src/core/atoms/host_migration.h"
#include "src/core/context.h"
#include "src/lammps/hybrids.h"
#include "src/lammps/lists.h"
#include "src/styles/pair/pair_gpu.h"
#include "src/styles/pair/read_on_host.h"
#include "update.h"

namespace tessera {

namespace {

// The base of the dpd styles. It gives the kernels the velocities, the timestep and a stream of
// random numbers that never repeats.
template <class Cpu>
class DpdOnDevice : public PairOnDevice<Cpu>, public ReadOnHost {
  using Base = PairOnDevice<Cpu>;

 public:
  using Base::Base;

  void init_style() override {
    Base::init_style();
    this->term().read_velocities();
  }

  void compute(int eflag, int vflag) override {
    offloaded_ = true;
    renew_stream();
    Base::compute(eflag, vflag);
  }

  bool has_cpu_result() const override { return false; }

  // Called for each offloaded evaluation, and for the last of a series of resident steps.
  Request start_tallies(int eflag, int vflag) override {
    last_step_ = this->update->ntimestep;
    return Base::start_tallies(eflag, vflag);
  }

  void before_evaluation() override {
    Base::before_evaluation();
    const bool resident = !std::exchange(offloaded_, false);
    if (resident) renew_stream();
    const LAMMPS_NS::Update& clock = *this->update;
    const LAMMPS_NS::Domain& box = *this->domain;
    const auto [start, stop] = variance_ramp();
    motions_->configure({static_cast<std::uint32_t>(this->seed),
                         stream_,
                         place_in_hybrid(),
                         resident,
                         clock.ntimestep,
                         clock.dt,
                         {clock.beginstep, clock.endstep},
                         start,
                         stop,
                         box.deform_vremap != 0,
                         read_cell_rate(*this->lmp)});
  }

  // Only the host knows the box's rate on each step.
  const std::string& host_reader() const override {
    static const std::string none;
    static const std::string sliding_images = "pair_style dpd with fix deform remap v";
    return this->domain->deform_vremap != 0 ? sliding_images : none;
  }

 protected:
  virtual DpdTypePair type_pair(int i, int j) const = 0;
  virtual std::optional<SlaterCoulomb<double>> coulomb(double /*cutoff*/) const { return {}; }
  // Factors on the squared noise of type_pair(), at the two ends of a run.
  virtual std::pair<double, double> variance_ramp() const { return {1, 1}; }

 private:
  // With remap v on a group, a pair's relative velocity depends on the order of the CPU's list.
  std::string own_cpu_reason() const override {
    for (const LAMMPS_NS::Fix* fix : all_fixes(this->modify)) {
      const auto* deform = dynamic_cast<const LAMMPS_NS::FixDeform*>(fix);
      if (deform != nullptr && deform->remapflag == LAMMPS_NS::Domain::V_REMAP && fix->igroup != 0)
        return "fix deform with remap v on a group";
    }
    return {};
  }

  // A step that comes again must not repeat its noise: after reset_timestep, or in rRESPA.
  void renew_stream() {
    if (this->update->ntimestep <= last_step_) ++stream_;
    last_step_ = this->update->ntimestep - 1;
  }

  int place_in_hybrid() const {
    const auto subs = sub_styles(*this->force->pair);
    const auto is_this = [&](const auto& sub) { return sub.style == this; };
    return static_cast<int>(std::find_if(subs.begin(), subs.end(), is_this) - subs.begin());
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    if (!motions_) motions_ = std::make_unique<SlotMotions>(system);
    const std::vector<DpdTypePair> pairs = this->template for_each_type_pair<DpdTypePair>(
        [&](int i, int j) { return type_pair(i, j); });
    return make_dpd_kernels(
        system, {this->atom->ntypes, pairs, this->force->qqrd2e, coulomb(this->list_cutoff())},
        *motions_);
  }

  std::unique_ptr<SlotMotions> motions_;
  bool offloaded_ = false;
  std::uint32_t stream_ = 0;
  LAMMPS_NS::bigint last_step_ = -1;
};

struct Dpd final : DpdOnDevice<LAMMPS_NS::PairDPD> {
  using DpdOnDevice::DpdOnDevice;

  DpdTypePair type_pair(int i, int j) const override {
    return {a0[i][j], gamma[i][j], sigma[i][j], cut[i][j], 0};
  }
};

struct DpdThermostat final : DpdOnDevice<LAMMPS_NS::PairDPDTstat> {
  using DpdOnDevice::DpdOnDevice;

  DpdTypePair type_pair(int i, int j) const override {
    const double noise = ramps() ? std::sqrt(2 * force->boltz * gamma[i][j]) : sigma[i][j];
    return {0, gamma[i][j], noise, cut[i][j], 0};
  }
  std::pair<double, double> variance_ramp() const override {
    return ramps() ? std::pair(t_start, t_stop) : DpdOnDevice::variance_ramp();
  }
  bool ramps() const { return t_start != t_stop; }
};

struct DpdCoulSlaterLong final : DpdOnDevice<LAMMPS_NS::PairDPDCoulSlaterLong> {
  using DpdOnDevice::DpdOnDevice;

  DpdTypePair type_pair(int i, int j) const override {
    return {a0[i][j], gamma[i][j], sigma[i][j], cut_dpd[i][j], cut_slatersq[i][j]};
  }
  std::optional<SlaterCoulomb<double>> coulomb(double cutoff) const override {
    return {{g_ewald, cutoff, lamda}};
  }
};

}  // namespace

void add_dpd_styles(Registry& registry) {
  registry.pair<Dpd>("dpd/gpu");
  registry.pair<DpdCoulSlaterLong>("dpd/coul/slater/long/gpu");
  registry.pair<DpdThermostat>("dpd/tstat/gpu");
}

}  // namespace tessera
