#pragma once

#include <optional>

#include "compute/atom_quantity.h"
#include "fix_ave_chunk.h"

namespace tessera {

class Sampling;

// What the fix sums in each chunk, or nothing if it needs the atoms on the host.
std::optional<AtomQuantities> chunk_inputs(const LAMMPS_NS::LAMMPS& lmp,
                                           const LAMMPS_NS::FixAveChunk& fix);

// The fix's end_of_step(), with the sums taken on the device.
void average_chunks(LAMMPS_NS::LAMMPS* lmp, LAMMPS_NS::FixAveChunk& fix, Sampling& sampling);

}  // namespace tessera
