#pragma once

#include <functional>
#include <vector>

#include "lib/actions/step_action.h"

namespace tessera {

// Host code inside a resident step. The stepper waits for all that comes before its place, gets the
// reports, and calls it once, however often the step is interrupted. What it queues comes next.
struct HostCall {
  Hook hook;
  const StepAction* before;  // null for after all actions
  std::function<void()> run;
  std::function<void()> while_waiting = {};  // runs first, beside the device
  bool only_after_rebuild = false;
};

using HostCalls = std::vector<HostCall>;

// Gives the virial of the host's forces an accumulator among the device's, where a barostat finds
// it.
class HostVirial final : public StepAction {
 public:
  explicit HostVirial(System& system) : StepAction(system), sums_(system.device, 1) {}

  bool acts_only_after_forces() const override { return true; }
  // The device must be idle.
  void send(const Tensor<double>& virial, Accumulator* accumulator) {
    sums_[0] = {0, 0, virial};
    system_.stream.copy(accumulator, sums_.data(), sizeof(Sums<double>));
  }

 private:
  PinnedBuffer<Sums<double>> sums_;
};

}  // namespace tessera
