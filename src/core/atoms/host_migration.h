#pragma once

#include <vector>

#include "lammps.h"
#include "lib/atoms/migration.h"
#include "lib/ranks/communicator.h"

namespace tessera {

// What becomes of a leaver beyond a face that is not periodic.
enum class BeyondFace { stays, is_lost };

// Takes the leavers out of LAMMPS's arrays, in their order, and appends them to their new owners',
// with their topology and every fix's data. LAMMPS's box must be current, and its ghosts gone.
// Returns the device's records of the atoms that have arrived.
std::vector<std::uint32_t> carry_to_owners(LAMMPS_NS::LAMMPS& lmp, Communicator& ranks,
                                           const Leavers& leavers, BeyondFace fate);

// How fast fix deform changes the cell.
Triangular read_cell_rate(const LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
