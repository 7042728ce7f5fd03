// When a resident run rebuilds its lists, and with what skin.
#pragma once

#include "atoms/system.h"
#include "lammps.h"
#include "step/host_visits.h"
#include "step/rebuild_schedule.h"
#include "step/style_set.h"

namespace tessera {

// Of a run that is about to start. People compare with the CPU in `precision double`, so that
// follows the CPU's schedule wherever the schedule shows in the results.
NeighborRules neighbor_rules(LAMMPS_NS::LAMMPS& lmp, const HostVisits& visits, bool named_double);

class SkinChoice {
 public:
  // Chooses anew after each load of the store, and then gives the schedule its first guess. All
  // ranks call it.
  Ranges ranges(const StyleSet& styles, const LAMMPS_NS::LAMMPS& lmp, System& system,
                const NeighborRules& rules, RebuildSchedule& schedule);

 private:
  int chosen_at_load_ = -1;
  double skin_ = 0;
};

}  // namespace tessera
