#pragma once

#include "lammps.h"

namespace tessera {

// Grows LAMMPS's per-atom arrays for the ghosts that a set-up is about to make. LAMMPS would do it
// 16,384 atoms at a time, each time with a pass over all atoms.
void make_room_for_ghosts(LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
