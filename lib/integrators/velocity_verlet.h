#pragma once

#include "lib/actions/step_action.h"
#include "lib/integrators/rotation.h"

namespace tessera {

// Fix nve, nve/sphere and nve/asphere: a half kick and a drift before the forces, and a half kick
// after them.
class VelocityVerlet final : public StepAction {
 public:
  using StepAction::StepAction;

  void configure(int group, TimeStep step, Rotation rotation = {}) {
    rotation_ = rotation;
    group_ = group;
    step_ = step;
  }
  int group() const { return group_; }
  TimeStep time_step() const { return step_; }
  const Rotation& rotation() const { return rotation_; }
  bool has_rotors() const { return rotation_.particles == Particles::ellipsoids; }

  void initial_integrate(Stream& stream) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;

 private:
  int group_ = 0;
  Rotation rotation_;
  TimeStep step_{};
};

// Fix nve/limit: velocity Verlet that caps each atom's speed, and counts how often it does so.
class LimitedVerlet final : public StepAction {
 public:
  explicit LimitedVerlet(System& system) : StepAction(system), count_(system.device, "fix state") {}

  // Blocks.
  void configure(int group, TimeStep step, double max_speed_sq, int count);
  // Of this rank.
  int reported_count() const { return count_.host(); }

  bool tames_overlaps() const override { return true; }
  void initial_integrate(Stream& stream) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;
  std::vector<Copy> reports() const override { return {count_.to_host()}; }

 private:
  int group_ = 0;
  TimeStep step_{};
  double limit_sq_ = 0;
  Mirrored<int> count_;
};

}  // namespace tessera
