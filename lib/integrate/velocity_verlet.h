#pragma once

#include "integrate/step_action.h"

namespace tessera {

class VelocityVerlet final : public StepAction {
 public:
  using StepAction::StepAction;

  void configure(int group, TimeStep step, bool turns = false) {
    turns_ = turns;
    group_ = group;
    step_ = step;
  }

  void initial_integrate(Stream& stream) override;
  void final_integrate(Stream& stream, Accounts accounts) override;

 private:
  int group_ = 0;
  bool turns_ = false;
  TimeStep step_{};
};

}  // namespace tessera
