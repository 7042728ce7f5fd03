#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lib/observe/histogram.h"
#include "src/core/host_fix.h"

namespace tessera {

// Tells ResidentRun what the host reads at the end of a step: for thermo output, dumps, restart
// files and fixes. It finds each one's access once a run, and adds up those that are due.
class HostReaders {
 public:
  void survey(LAMMPS_NS::LAMMPS* lmp, HostCosts& costs);

  // Call once for each step, before it is queued.
  Access access_on(LAMMPS_NS::bigint step);
  // Runs the fixes that are due and that the device has not done.
  void run_end_of_step_fixes(LAMMPS_NS::bigint step, Context& context);
  // Gives the host's present pause to the output that is due, or was.
  void charge_output(LAMMPS_NS::bigint step);
  void charge_late_dumps(const std::vector<int>& dumps, LAMMPS_NS::bigint step);
  // Of thermo output, dumps and the host's fixes together.
  Access total() const;
  // Whether a fix needs LAMMPS's ghosts so often that they had better last.
  bool often_needs_ghosts() const;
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
    std::optional<HostFix> declared = std::nullopt;  // if it has a row for all its hooks
    int command = 0;
    std::optional<LAMMPS_NS::bigint> last_yielded = std::nullopt;

    bool due(LAMMPS_NS::bigint step) const;
  };

  struct Writer {
    Access access;
    int command = 0;
  };

  Writer writer(const std::string& name, const Access& access) {
    return {access, costs_->enter(name, cure_for_reader(access))};
  }
  EndOfStepFix entry_for(LAMMPS_NS::Fix* fix);
  void run(EndOfStepFix& entry, Context& context);

  LAMMPS_NS::LAMMPS* lmp_ = nullptr;
  std::vector<EndOfStepFix> fixes_;
  HostCosts* costs_ = nullptr;
  std::vector<Writer> dumps_;
  Writer thermo_, restart_;
  Access any_input_;
  std::unique_ptr<Histogram> histogram_;  // its buffers last from run to run
};

}  // namespace tessera
