#pragma once

#include <cstdint>

#include "lib/atoms/fields.h"

namespace tessera {

// What a piece of host code needs while the atoms live on the device. Accesses add up with `|`.
// IDs, types, groups, charges and masses are always current on the host, and need no mention.
struct Access {
  FieldSet reads, writes;
  bool globals = false;         // the step's sums, the box, and the fixes' global values
  bool device_tallies = false;  // per-atom energies or virials, to be sampled on the device
  bool whole_atoms = false;     // all fields, per-atom tallies, and the fixes' per-atom values
  bool ghosts = false;          // LAMMPS's ghosts, bins and lists
  bool sees_wrapping = false;   // a formula or region tells on which step an atom is wrapped
  // The formulas whose group functions the device must sum first; see group_functions.h.
  std::uint64_t formulas = 0;

  static constexpr Access reading(FieldSet fields) {
    Access access{fields, {}};
    access.globals = true;
    return access;
  }
  static constexpr Access writing_all() { return {{}, FieldSet::all()}; }
  static constexpr Access of_globals() { return reading({}); }
  static constexpr Access of_owned_atoms() {
    Access access = reading(FieldSet::all());
    access.device_tallies = access.whole_atoms = true;
    return access;
  }
  static constexpr Access with_ghosts() {
    Access access = of_owned_atoms();
    access.ghosts = true;
    return access;
  }
  static constexpr Access everything() { return with_ghosts() | writing_all(); }

  constexpr Access operator|(const Access& b) const {
    return {reads | b.reads,
            writes | b.writes,
            globals || b.globals,
            device_tallies || b.device_tallies,
            whole_atoms || b.whole_atoms,
            ghosts || b.ghosts,
            sees_wrapping || b.sees_wrapping,
            formulas | b.formulas};
  }
  Access& operator|=(const Access& b) { return *this = *this | b; }
};

}  // namespace tessera
