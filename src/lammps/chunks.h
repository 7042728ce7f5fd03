#pragma once

#include "compute_chunk_atom.h"
#include "lib/observe/bin_sums.h"

namespace tessera {

// Whether an atom's chunk follows from its present position or its type alone.
bool has_device_bins(const LAMMPS_NS::ComputeChunkAtom& chunks);
// As the compute last set them up.
Bins read_bins(const LAMMPS_NS::ComputeChunkAtom& chunks);

}  // namespace tessera
