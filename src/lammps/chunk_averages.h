#pragma once

#include <functional>
#include <optional>

#include "fix_ave_chunk.h"
#include "src/lammps/atom_quantity.h"
#include "src/lammps/chunks.h"

namespace tessera {

// What the fix sums in each chunk, or nothing if it needs the atoms on the host.
std::optional<AtomQuantities> chunk_inputs(const LAMMPS_NS::LAMMPS& lmp,
                                           const LAMMPS_NS::FixAveChunk& fix);

using ValuesOf = std::function<std::vector<AtomValue>(const AtomQuantities&)>;
// The fix's end_of_step(), with the sums taken on the device.
void average_chunks(LAMMPS_NS::LAMMPS* lmp, LAMMPS_NS::FixAveChunk& fix, BinSums& bin_sums,
                    const ValuesOf& values_of);

}  // namespace tessera
