#pragma once

#include "src/run/edits/editor.h"

namespace tessera {

// Runs the editors of a resident run: it places their calls in the step, and brings the device up
// to date after each. A fix that no editor covers is left to HostSteps or HostCode.
class AtomEdits {
 public:
  // What ResidentRun does around each call.
  struct Run {
    std::function<void()> fetch_globals;
    // Gives all fixes their settings again, since the number of atoms has changed.
    std::function<void()> recount;
  };

  AtomEdits(LAMMPS_NS::LAMMPS* lmp, Context& context, Run run)
      : lmp_(lmp), context_(context), run_(std::move(run)) {}

  // The fixes that have an editor in the coming run.
  static std::vector<LAMMPS_NS::Fix*> fixes(const LAMMPS_NS::LAMMPS& lmp);

  void survey();
  // Whether the CPU would rebuild its lists on this step, whatever comes of the edits.
  bool calls_for_rebuild(LAMMPS_NS::bigint step) const;
  void add_calls(LAMMPS_NS::bigint step, HostCalls& calls);

 private:
  struct Entry {
    LAMMPS_NS::Fix* fix;
    std::unique_ptr<Editor> editor;
    // A reaction keeps its place among the fixes. The others follow all of post_integrate.
    bool is_reaction;
    DeviceFix* next_on_device;
    int command;

    bool is_due(LAMMPS_NS::bigint step) const {
      return is_reaction ? step % fix->nevery == 0 : step == fix->next_reneighbor;
    }
  };

  void begin_step();
  void call(const Entry& entry);

  LAMMPS_NS::LAMMPS* lmp_;
  Context& context_;
  Run run_;
  std::vector<Entry> entries_;
  LAMMPS_NS::bigint last_step_ = -1;
  std::vector<int> rebonded_;  // on that step
};

}  // namespace tessera
