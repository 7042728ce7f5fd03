#pragma once

#include "lib/atoms/atom_store.h"

namespace tessera {

// The number density that a typical atom finds within about `range` of itself. For a droplet or a
// slab it is far above the box's mean. Collective; blocks.
double measure_occupied_density(Stream& stream, Communicator& ranks, const AtomStore& atoms,
                                double range);

}  // namespace tessera
