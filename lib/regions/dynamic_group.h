#pragma once

#include <functional>

#include "lib/actions/step_action.h"
#include "lib/atoms/shape.h"
#include "lib/formula/atom_formulas.h"

namespace tessera {

struct GroupSelection {
  int group;     // the bit to set or clear
  int parent;    // members must be in this group
  int excluded;  // and not in this one; may be 0
  Shape region;
};

// A dynamic group: every few steps it chooses its members anew, in the store's group bits. It must
// act before the other actions' compute(). Remote atoms get the new bits at the next rebuild.
class DynamicGroup final : public StepAction {
 public:
  explicit DynamicGroup(System& system) : StepAction(system), formulas_(system) {}

  // `on_change` says that a queued step changes the bits. It may be called on the thread of
  // Stepper::release().
  void configure(const GroupSelection& selection, int every, std::function<void()> on_change);
  // If it has an output, that must not be zero for a member.
  AtomFormulas& formulas() { return formulas_; }

  int prepare(std::int64_t step, Reports reports) override;
  bool acts_only_after_forces() const override { return true; }
  void reserve() override { formulas_.reserve(); }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  GroupSelection selection_{};
  AtomFormulas formulas_;
  int every_ = 1;
  std::function<void()> on_change_;
  bool due_ = false;  // in the step that is being queued
};

}  // namespace tessera
