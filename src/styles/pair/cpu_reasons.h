#pragma once

#include <string>

#include "fix.h"
#include "lammps.h"
#include "pair.h"

namespace tessera {

// What in the script needs the CPU class of a /gpu pair style or sub-style, whatever its potential.
// Empty if nothing does. Call it from init_style().
std::string find_cpu_reason(LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Pair& pair);

// Whether hybrid/scaled multiplies its forces by an atom-style variable.
bool has_per_atom_factor(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Pair& pair);

// A fix that may change the radii or types of atoms, or add atoms. Null if there is none.
const LAMMPS_NS::Fix* find_radius_changer(const LAMMPS_NS::LAMMPS& lmp);

// A reason of those styles whose CPU class lists the neighbours of ghosts. All ranks call it.
std::string find_unlisted_special_pairs(const LAMMPS_NS::LAMMPS& lmp, const int* element_of_type);

}  // namespace tessera
