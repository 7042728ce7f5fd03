#pragma once

#include "fix_nve.h"
#include "fix_nve_limit.h"
#include "lib/integrators/velocity_verlet.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {

struct NveGPU final : FixOnDevice<LAMMPS_NS::FixNVE, VelocityVerlet> {
  using FixOnDevice::FixOnDevice;

  StepAction& send_state() override {
    action().configure(groupbit, time_step());
    return action();
  }

  // On one core these would be most of a large system's offloaded step.
  void initial_integrate(int vflag) override;
  void final_integrate() override;
  // The end of one step and the start of the next, in one pass.
  void cross_steps();

 private:
  template <int kicks, bool drifts>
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
