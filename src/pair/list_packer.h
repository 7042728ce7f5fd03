#pragma once

#include "atom.h"
#include "neigh_list.h"
#include "neighbor/host_list.h"

namespace tessera {

// Copies one of LAMMPS's full lists out of its pages, with the present positions of the atoms and
// ghosts. It reuses the memory of `packed`.
void pack_list(const LAMMPS_NS::Atom& atom, const LAMMPS_NS::NeighList& list, PackedList& packed);

}  // namespace tessera
