#pragma once

#include "atom.h"
#include "lib/neighbor/host_list.h"
#include "neigh_list.h"
#include "src/core/host_threads.h"

namespace tessera {

// Copies one of LAMMPS's full lists out of its pages, with the present positions of the atoms and
// ghosts. It reuses the memory of `packed`.
void pack_list(const HostThreads& threads, const LAMMPS_NS::Atom& atom,
               const LAMMPS_NS::NeighList& list, PackedList& packed);

}  // namespace tessera
