#pragma once

#include "fix/fix_on_device.h"
#include "fix_nve.h"
#include "fix_nve_limit.h"
#include "integrate/velocity_verlet.h"

namespace tessera {

struct NveGPU final : FixOnDevice<LAMMPS_NS::FixNVE, VelocityVerlet> {
  using FixOnDevice::FixOnDevice;

  StepAction& send_state() override {
    action().configure(groupbit, time_step());
    return action();
  }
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
