#pragma once

#include <algorithm>

#include "domain.h"
#include "fix_deform.h"
#include "lib/dpd/slot_motions.h"
#include "modify.h"
#include "src/core/atoms/host_migration.h"
#include "src/lammps/hybrids.h"
#include "src/lammps/lists.h"
#include "src/styles/pair/pair_gpu.h"
#include "src/styles/pair/read_on_host.h"
#include "update.h"

namespace tessera {

// Null unless a fix deform has `remap v`. Domain knows that only after the pair style's init.
inline const LAMMPS_NS::Fix* velocity_remapper(const LAMMPS_NS::LAMMPS& lmp) {
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    const auto* deform = dynamic_cast<const LAMMPS_NS::FixDeform*>(fix);
    if (deform != nullptr && deform->remapflag == LAMMPS_NS::Domain::V_REMAP) return fix;
  }
  return nullptr;
}

// The base of all DPD styles. It gives the kernels the velocities, the timestep and a stream of
// random numbers that never repeats.
template <class Cpu>
class NoisyPair : public PairOnDevice<Cpu>, public ReadOnHost {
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
    // A hybrid with a CPU sub-style comes here in resident steps too, and evaluates nothing.
    offloaded_ = false;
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
  // Factors on the squared noise of the coefficients, at the two ends of a run.
  virtual std::pair<double, double> variance_ramp() const { return {1, 1}; }

  // With remap v on a group, a pair's relative velocity depends on the order of the CPU's list.
  std::string own_cpu_reason() const override {
    const LAMMPS_NS::Fix* deform = velocity_remapper(*this->lmp);
    return deform != nullptr && deform->igroup != 0 ? "fix deform with remap v on a group" : "";
  }

  SlotMotions& motions(System& system) {
    if (!motions_) motions_ = std::make_unique<SlotMotions>(system);
    return *motions_;
  }

 private:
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

  std::unique_ptr<SlotMotions> motions_;
  bool offloaded_ = false;
  std::uint32_t stream_ = 0;
  LAMMPS_NS::bigint last_step_ = -1;
};

}  // namespace tessera
