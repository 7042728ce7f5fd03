#pragma once

#include <string>
#include <vector>

#include "src/core/context.h"

namespace tessera {

// Tells ResidentRun what the host reads at the end of a step: for thermo output, dumps, restart
// files and fixes. It finds each one's access once a run, and adds up those that are due.
class HostReaders {
 public:
  void survey(LAMMPS_NS::LAMMPS* lmp);

  // Call once for each step, before it is queued.
  Access access_on(LAMMPS_NS::bigint step);
  // Runs the fixes that are due and that the device has not done.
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
    // Null for a host fix. A device fix acts here only to stay behind an earlier host fix.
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
