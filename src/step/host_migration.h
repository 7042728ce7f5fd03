#pragma once

#include <vector>

#include "atoms/migration.h"
#include "lammps.h"
#include "ranks/ranks.h"

namespace tessera {

// Takes the leavers out of LAMMPS's arrays, in their order, and appends them to their new owners',
// with their topology and every fix's data. LAMMPS's box must be current, and its ghosts gone.
// Returns the index of the first atom that has arrived.
int carry_to_owners(LAMMPS_NS::LAMMPS& lmp, Ranks& ranks, const std::vector<Leaver>& leavers);

// How fast fix deform changes the cell.
Triangular read_cell_rate(const LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
