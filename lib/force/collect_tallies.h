#pragma once

#include "lib/atoms/system.h"
#include "lib/force/sums.h"

namespace tessera {

// Adds the remote atoms' per-atom tallies to their owners'. Collective; blocks.
void collect_atom_sums(Stream& stream, System& system, AtomSums* in_store_order);

}  // namespace tessera
