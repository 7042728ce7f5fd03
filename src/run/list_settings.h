// When a resident run rebuilds its lists, and with what skin.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "lammps.h"
#include "lib/atoms/system.h"
#include "lib/step/rebuild_schedule.h"
#include "src/core/style_set.h"
#include "src/output/host_readers.h"
#include "src/run/host_code.h"

namespace tessera {

// For the log: why a rebuild goes through the host, and what would avoid that.
struct RebuildCause {
  std::string name, cure;
};

// Whether a rebuild shrink-wraps the box or drops atoms, so that its step shows in the results.
bool faces_act(const LAMMPS_NS::LAMMPS& lmp);

// On several ranks, LAMMPS can make ghosts out of turn only after an extra rebuild, which wraps the
// atoms. Returns whether that would show, so that its ghosts must last instead.
bool ghosts_would_shift_wraps(LAMMPS_NS::LAMMPS& lmp, const Context& context,
                              const HostReaders& readers, const HostCode& host_code);

// The rules for a run that is about to start. Users compare with the CPU in `precision double`, so
// that follows the CPU's schedule wherever the schedule shows in the results.
// With them comes the cause, if every rebuild goes through the host and no fix is to blame.
std::pair<NeighborRules, std::optional<RebuildCause>> neighbor_rules(LAMMPS_NS::LAMMPS& lmp,
                                                                     const Context& context,
                                                                     const HostReaders& readers,
                                                                     const HostCode& host_code);

// Chooses a resident run's skin from the atoms' speeds, where the rebuild steps are free to choose.
class SkinChoice {
 public:
  // Chooses anew after each load of the store, and then gives the schedule its first guess. All
  // ranks call it.
  Ranges ranges(StyleSet& styles, const LAMMPS_NS::LAMMPS& lmp, System& system,
                const NeighborRules& rules, RebuildSchedule& schedule);

 private:
  int chosen_at_load_ = -1;
  double skin_ = 0;
};

}  // namespace tessera
