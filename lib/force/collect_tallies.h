#pragma once

#include "atoms/system.h"
#include "force/sums.h"

namespace tessera {

// Adds the guests' per-atom tallies to their owners'. Blocks, on all ranks together.
void collect_atom_sums(Stream& stream, System& system, AtomSums* in_store_order);

}  // namespace tessera
