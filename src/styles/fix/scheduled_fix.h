#pragma once

#include <utility>

#include "src/styles/fix/fix_on_device.h"

namespace tessera {

// The base of a fix that acts every `nevery` steps. It calls plan() as each such step is queued.
template <class Cpu, class Action>
class ScheduledFix : public FixOnDevice<Cpu, Action> {
 public:
  using FixOnDevice<Cpu, Action>::FixOnDevice;

  bool yield_end_of_step(LAMMPS_NS::bigint /*step*/, EarlierFixes earlier) final {
    return yields_ = earlier != EarlierFixes::none;
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    // The host waits for a step in which the CPU class acts, so only one is ever pending.
    this->action().schedule(max(this->nevery, 1),
                            std::exchange(yields_, false) ? std::optional(step) : std::nullopt);
    if (this->action().is_due(step)) plan(step);
  }

 protected:
  // LAMMPS's clock shows this step.
  virtual void plan(LAMMPS_NS::bigint /*step*/) {}

 private:
  bool yields_ = false;
};

}  // namespace tessera
