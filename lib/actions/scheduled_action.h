#pragma once

#include <optional>

#include "lib/actions/step_action.h"

namespace tessera {

// An action that is due every few steps, and queues nothing on the others. A ScheduledFix sets its
// schedule.
class ScheduledAction : public StepAction {
 public:
  using StepAction::StepAction;

  // On the `skipped` step the CPU class acts instead.
  void schedule(int every, std::optional<std::int64_t> skipped) {
    every_ = every;
    skipped_ = skipped;
  }
  bool is_due(std::int64_t step) const { return step % every_ == 0 && step != skipped_; }

  int prepare(std::int64_t step, Reports /*reports*/) final {
    due_ = is_due(step);
    return due_ ? 1 : 0;
  }

 protected:
  bool due_ = false;  // in the step that is being queued

 private:
  int every_ = 1;
  std::optional<std::int64_t> skipped_;
};

}  // namespace tessera
