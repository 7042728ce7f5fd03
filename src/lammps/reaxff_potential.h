#pragma once

#include "lib/reaxff/parameters.h"

namespace LAMMPS_NS {
class PairReaxFF;
}

namespace tessera {

// The force field of the elements that the atom types name, with any table.
reaxff::Parameters read_reaxff(const LAMMPS_NS::PairReaxFF& pair);

// The longest distance at which two of those elements have a bond.
double longest_reaxff_bond(const LAMMPS_NS::PairReaxFF& pair);

// Gives the CPU's warnings and errors about the taper.
void check_reaxff_taper(const LAMMPS_NS::PairReaxFF& pair);

}  // namespace tessera
