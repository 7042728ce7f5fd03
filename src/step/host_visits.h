#pragma once

#include <vector>

#include "lammps.h"
#include "lmptype.h"

namespace LAMMPS_NS {
class Fix;
}

namespace tessera {

// What the host needs at the end of a resident step. Each level includes those before it.
enum class Visit {
  none,
  numbers,  // global sums, the box and the fixes' state
  atoms,
  ghosts,   // also LAMMPS's ghosts, atom map, bins and topology lists
  control,  // and it may change anything
};

// Finds the steps on which output or an end-of-step fix runs, and what each reads.
class HostVisits {
 public:
  // Call at the start of each run.
  void survey(LAMMPS_NS::LAMMPS* lmp);

  Visit on(LAMMPS_NS::bigint step) const;
  // Those that the device does not run.
  void run_end_of_step_fixes(LAMMPS_NS::bigint step) const;

 private:
  struct Watcher {
    LAMMPS_NS::Fix* fix;
    Visit visit;
    const LAMMPS_NS::bigint* next_step;  // null if it may act whenever it is called
  };

  Watcher watch(LAMMPS_NS::Fix* fix) const;

  LAMMPS_NS::LAMMPS* lmp_ = nullptr;
  std::vector<Watcher> watchers_;
  Visit thermo_ = Visit::none;
  Visit dump_ = Visit::none;
  Visit for_atoms_ = Visit::none;
};

}  // namespace tessera
