#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "atoms/atom_store.h"
#include "lammps.h"
#include "lmptype.h"

namespace LAMMPS_NS {
class Fix;
}

namespace tessera {

class DeviceFix;
class GlobalValues;
class Sampling;

// What the host needs at the end of a resident step. Each level includes those before it.
enum class Visit {
  none,
  numbers,  // global sums, the box and the fixes' state
  tallies,  // per-atom ones, to be sampled on the device
  atoms,
  ghosts,   // also LAMMPS's ghosts, atom map, bins and topology lists
  control,  // and it may change anything
};

// Finds the steps on which output or an end-of-step fix runs, and what each reads.
class HostVisits {
 public:
  // Call at the start of each run.
  void survey(LAMMPS_NS::LAMMPS* lmp);

  // Call once for each step, before it is queued.
  Visit on(LAMMPS_NS::bigint step);
  // What the dumps of a visit below `atoms` read.
  std::set<AtomStore::Field> dumped_fields(LAMMPS_NS::bigint step) const;
  // Those that the device does not run. `sampling` is null if the host has the atoms.
  void run_end_of_step_fixes(LAMMPS_NS::bigint step, Sampling* sampling) const;
  // The output and the fixes that bring all atoms to the host.
  std::vector<std::string> readers_of_atoms() const;
  // Whether a fix of the host's is given control.
  bool has_unknown_fix() const;
  bool may_need_ghosts() const { return for_atoms_ == Visit::ghosts || has_unknown_fix(); }

 private:
  struct Watcher {
    LAMMPS_NS::Fix* fix;
    Visit visit;
    const LAMMPS_NS::bigint* next_step;  // null if it may act whenever it is called
    // Such a fix acts here only to keep its place behind one of the host's.
    DeviceFix* on_device = nullptr;
    std::optional<LAMMPS_NS::bigint> last_yielded = std::nullopt;

    bool due(LAMMPS_NS::bigint step) const;
  };

  Watcher watch(LAMMPS_NS::Fix* fix) const;
  Visit reading(const GlobalValues& values, bool all_global) const;

  LAMMPS_NS::LAMMPS* lmp_ = nullptr;
  std::vector<Watcher> watchers_;
  std::vector<std::optional<std::set<AtomStore::Field>>> dump_fields_;
  Visit thermo_ = Visit::none;
  Visit dump_ = Visit::none;
  Visit for_atoms_ = Visit::none;
};

}  // namespace tessera
