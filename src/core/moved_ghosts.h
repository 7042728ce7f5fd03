// Some callers strain LAMMPS's atoms and ghosts, and leave the box as it is. The device makes its
// ghosts from the box, so only the CPU styles can evaluate such a state.
#pragma once

#include <string>

#include "lammps.h"

namespace tessera {

// Names a fix or a compute that does so, or is empty.
std::string find_ghost_mover(const LAMMPS_NS::LAMMPS& lmp);

// Whether any ghost is not an image of its atom under the box. All ranks call it.
bool ghosts_have_moved(LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
