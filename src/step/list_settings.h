// When a resident run rebuilds its lists, and with what skin.
#pragma once

#include "atoms/system.h"
#include "lammps.h"
#include "step/rebuild_schedule.h"
#include "step/style_set.h"

namespace tessera {

NeighborRules neighbor_rules(const LAMMPS_NS::LAMMPS& lmp);

class SkinChoice {
 public:
  // Chooses anew after each load of the store, and then gives the schedule its first guess. All
  // ranks call it.
  Ranges ranges(const StyleSet& styles, const LAMMPS_NS::LAMMPS& lmp, System& system,
                RebuildSchedule& schedule);

 private:
  int chosen_at_load_ = -1;
  double skin_ = 0;
};

}  // namespace tessera
