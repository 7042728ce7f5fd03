#pragma once

#include "lib/actions/step_action.h"

namespace tessera {

// An action between a step's lists and its forces, which may change the charges in the store.
class PreForceAction : public StepAction {
 public:
  using StepAction::StepAction;

  // What prepare() returns if pre_force() will wait for the device. That step is not a graph.
  static constexpr int blocks = -1;

  // In the step that is being queued.
  virtual bool is_due() const = 0;
  // The lists and all slots' coordinates are current. A step that is interrupted in its forces
  // comes here again.
  virtual void pre_force(Stream& stream) = 0;
};

}  // namespace tessera
