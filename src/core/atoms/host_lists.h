// LAMMPS's own ghosts, atom map, bins and topology lists.
#pragma once

#include "lammps.h"
#include "src/core/host_threads.h"

namespace tessera {

// For whenever the bins change. LAMMPS dates an occasional list's stencil by the step alone, so it
// keeps a wrong one if they change twice on one step.
void expire_stencils(const LAMMPS_NS::Neighbor& neighbor);

// The full reneighbouring of a step: it may wrap, drop and reorder atoms, and change the box.
void reneighbor_on_host(LAMMPS_NS::LAMMPS* lmp, const HostThreads& threads);

// Brings them up to date for the atoms as they are, and leaves the rebuild counts alone.
void refresh_host_lists(LAMMPS_NS::LAMMPS* lmp, const HostThreads& threads);

}  // namespace tessera
