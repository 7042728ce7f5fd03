#pragma once

#include <map>
#include <vector>

#include "integrate/seam.h"
#include "observe/kinetic_sum.h"
#include "step/force_set.h"
#include "step/rebuild_schedule.h"

namespace tessera {

// Queues the parts of a resident step that one rank and several have in common.
class StepStages {
 public:
  StepStages(System& system, ForceSet& forces) : system_(system), forces_(forces) {}

  void configure(std::vector<ForceTerm*> forces, std::vector<StepAction*> actions,
                 const NeighborRules& rules);

  bool needs_virial() const;

  // May allocate.
  void reserve_atom_sums(Request request);

  // Tells the actions which step comes next, and returns what each makes of it. It may run on the
  // thread of Stepper::release().
  std::vector<int> prepare(std::int64_t step, bool report);
  // Returns whether it has made the refresh that it was offered.
  bool move_atoms(Request request, Seam::Refresh offered = Seam::Refresh::none);
  // Before a rebuild: halts if LAMMPS must see the atoms, or in any case.
  void ask_for_host(bool in_any_case);
  // For DistanceCheck::moving_box.
  void check_distance();
  void compute(Stream& stream, Track track, Request request, Part part = Part::whole);
  // Where the run could recover from them, halts at forces that overflow a float. Returns whether
  // it has queued that check.
  bool check_forces();
  // A step that does not report may be left open, for the next one to close.
  void finish(Request request, bool report);
  // Before the host looks at such a step after all.
  void close_last_step();

  // Sends the host everything small: status, box, tallies and the fixes' state.
  void publish();

  // From now on each report has this sum.
  KineticSum& kinetic_sum(KineticGroups groups) {
    return kinetic_sums_.try_emplace(groups, system_, groups).first->second;
  }
  bool has_kinetic_sum(KineticGroups groups) const { return kinetic_sums_.count(groups) != 0; }

  // The next step and the next rebuild are timed, so that even a short run has a report.
  void start() {
    steps_ = rebuilds_ = 0;
    open_ = false;
  }
  // Whether this step is to run stage by stage on one stream, to be timed for the report.
  bool samples_time(bool rebuild);

 private:
  System& system_;
  ForceSet& forces_;
  std::vector<ForceTerm*> force_terms_;
  std::vector<StepAction*> actions_;
  std::optional<Seam> seam_;
  bool triclinic_ = false;
  bool follows_open_ = false;  // these two are of the step that was last prepared
  bool open_ = false;
  std::map<KineticGroups, KineticSum> kinetic_sums_;
  std::int64_t steps_ = 0;
  std::int64_t rebuilds_ = 0;
};

}  // namespace tessera
