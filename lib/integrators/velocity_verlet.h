#pragma once

#include "lib/actions/step_action.h"

namespace tessera {

class VelocityVerlet final : public StepAction {
 public:
  using StepAction::StepAction;

  void configure(int group, TimeStep step, bool turns = false) {
    turns_ = turns;
    group_ = group;
    step_ = step;
  }
  int group() const { return group_; }
  TimeStep time_step() const { return step_; }
  bool turns() const { return turns_; }

  void initial_integrate(Stream& stream) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;

 private:
  int group_ = 0;
  bool turns_ = false;
  TimeStep step_{};
};

// It holds each atom below a speed, and counts how often it had to.
class LimitedVerlet final : public StepAction {
 public:
  explicit LimitedVerlet(System& system) : StepAction(system), count_(system.device, "fix state") {}

  // Blocks.
  void configure(int group, TimeStep step, double max_speed_sq, int count);
  // Of this rank.
  int reported_count() const { return count_.host(); }

  bool tames_overlaps() const override { return true; }
  void initial_integrate(Stream& stream) override { advance(stream, true); }
  void final_integrate(Stream& stream, Accumulators /*accumulators*/) override {
    advance(stream, false);
  }
  std::vector<Copy> reports() const override { return {count_.to_host()}; }

 private:
  void advance(Stream& stream, bool drift);

  int group_ = 0;
  TimeStep step_{};
  double max_speed_sq_ = 0;
  Mirrored<int> count_;
};

}  // namespace tessera
