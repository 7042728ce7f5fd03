#pragma once

#include "fix_nve.h"
#include "fix_nve_limit.h"
#include "lib/integrators/velocity_verlet.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {

// Fix nve. It also replaces the CPU's loops with threaded ones, since on one core they would be
// most of a large system's offloaded step.
struct NveGPU final : FixOnDevice<LAMMPS_NS::FixNVE, VelocityVerlet> {
  enum class Motion { kick, kick_and_drift, two_kicks_and_drift };
  using FixOnDevice::FixOnDevice;

  StepAction& send_state() override {
    action().configure(groupbit, time_step());
    return action();
  }

  void initial_integrate(int vflag) override;
  void final_integrate() override;
  // The end of one step and the start of the next, in one pass.
  void cross_steps();

 private:
  template <Motion motion>
  void advance_on_host();
};

struct NveLimitGPU final : FixOnDevice<LAMMPS_NS::FixNVELimit, LimitedVerlet> {
  using FixOnDevice::FixOnDevice;

  StepAction& send_state() override {
    action().configure(groupbit, time_step(), vlimitsq, ncount);
    return action();
  }
  void fetch_state() override { ncount = action().reported_count(); }
};

}  // namespace tessera
