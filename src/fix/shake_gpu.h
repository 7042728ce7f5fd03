#pragma once

#include "fix/fix_on_device.h"
#include "fix_shake.h"
#include "integrate/shake.h"

namespace tessera {

// The CPU class finds the clusters, and mends the coordinates in set-up.
class ShakeGPU final : public FixOnDevice<LAMMPS_NS::FixShake, Shake> {
 public:
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override { return store_flag != 0 ? "store yes" : ""; }
  StepAction& send_state() override;
  Request start_tallies(int eflag, int vflag) override;
  bool begin_step(LAMMPS_NS::bigint step) override { return step == next_output; }
  void end_step(LAMMPS_NS::bigint step) override;

 private:
  void load_clusters();
};

}  // namespace tessera
