#pragma once

#include <optional>

#include "fix_deform.h"
#include "lib/box/deformation.h"
#include "src/styles/fix/scheduled_fix.h"

namespace tessera {

// Fix deform. The CPU class works out each step's box ahead of the device, on a temporary box that
// stands in for LAMMPS's. The device finds when a flip is due, and the CPU class does it.
class DeformGPU final : public ScheduledFix<LAMMPS_NS::FixDeform, Deformation> {
 public:
  DeformGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments);

  Deformation* deformation() override { return &action(); }
  void init() override;
  std::string obstacle() const override;
  bool sees_wrapping() const override;
  void begin_step(LAMMPS_NS::bigint step) override;
  StepAction& send_state() override;
  void fetch_state() override;
  void before_migration(const std::vector<int>& leavers) override;
  void end_step(LAMMPS_NS::bigint /*step*/) override { ahead_.reset(); }

 private:
  class StandIn;

  void plan(LAMMPS_NS::bigint step) override;
  DeformedBox host_box() const;
  void set_host_box(const DeformedBox& box);
  void set_host_motion(const DeformedBox& box);
  void prepare_flip(const DeformedBox& box);

  std::optional<DeformedBox> ahead_;  // the last planned box; empty if LAMMPS's has caught up
  LAMMPS_NS::bigint last_begun_ = 0;
  bool fetched_since_begun_ = false;
};

}  // namespace tessera
