#pragma once

#include <map>
#include <vector>

#include "integrate/step_action.h"
#include "observe/kinetic_sum.h"
#include "step/force_set.h"

namespace tessera {

// Queues the parts of a resident step that one rank and several have in common.
class StepStages {
 public:
  StepStages(System& system, ForceSet& forces) : system_(system), forces_(forces) {}

  void configure(std::vector<ForceTerm*> forces, std::vector<StepAction*> actions);

  bool needs_virial() const;

  // May allocate.
  void reserve_atom_sums(Request request);

  // Tells the actions which step comes next, and returns what each makes of it. It may run on the
  // thread of Stepper::release().
  std::vector<int> prepare(std::int64_t step, bool report);
  void move_atoms(Request request);
  // Before a rebuild: halts if LAMMPS must see the atoms, or in any case.
  void ask_for_host(bool in_any_case);
  void compute(Stream& stream, Track track, Request request, Part part = Part::whole);
  void finish(Request request, bool report);

  // Sends the host everything small: status, box, tallies and the fixes' state.
  void publish();

  // From now on each report has this sum.
  KineticSum& kinetic_sum(KineticGroups groups) {
    return kinetic_sums_.try_emplace(groups, system_, groups).first->second;
  }
  bool has_kinetic_sum(KineticGroups groups) const { return kinetic_sums_.count(groups) != 0; }

  // Times the next step and the next rebuild, so that even a short run has a report.
  void restart_sampling() { steps_ = rebuilds_ = 0; }
  // Whether this step is to run stage by stage on one stream, to be timed for the report.
  bool samples_time(bool rebuild);

 private:
  System& system_;
  ForceSet& forces_;
  std::vector<ForceTerm*> force_terms_;
  std::vector<StepAction*> actions_;
  std::map<KineticGroups, KineticSum> kinetic_sums_;
  std::int64_t steps_ = 0;
  std::int64_t rebuilds_ = 0;
};

}  // namespace tessera
