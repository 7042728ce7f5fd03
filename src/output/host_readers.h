#pragma once

#include <string>
#include <vector>

#include "src/core/context.h"

namespace tessera {

// The host code that runs at the end of resident steps: thermo output, dumps, restart files and
// fixes. It finds the access of each at the start of a run, and then adds up those that are due on
// a step.
class HostReaders {
 public:
  void survey(LAMMPS_NS::LAMMPS* lmp);

  // Call once for each step, before it is queued.
  Access access_on(LAMMPS_NS::bigint step);
  // Those that the device does not run.
  void run_end_of_step_fixes(LAMMPS_NS::bigint step, Context& context) const;
  // The output and the fixes that bring whole atoms to the host.
  std::vector<std::string> readers_of_atoms() const;
  // Whether there is a fix of the host's that may change anything.
  bool has_unknown_fix() const;
  bool may_need_ghosts() const { return any_input_.ghosts || has_unknown_fix(); }

 private:
  struct EndOfStepFix {
    LAMMPS_NS::Fix* fix;
    Access access;
    const LAMMPS_NS::bigint* next_step;  // null if it may act whenever it is called
    // Such a fix acts here only to keep its place behind one of the host's.
    DeviceFix* on_device;
    std::optional<LAMMPS_NS::bigint> last_yielded = std::nullopt;

    bool due(LAMMPS_NS::bigint step) const {
      return step % std::max(fix->nevery, 1) == 0 && (next_step == nullptr || *next_step == step);
    }
  };

  LAMMPS_NS::LAMMPS* lmp_ = nullptr;
  std::vector<EndOfStepFix> fixes_;
  std::vector<Access> dumps_;
  Access thermo_, any_input_;
};

}  // namespace tessera
