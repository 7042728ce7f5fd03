// Which pairs LAMMPS's neighbour lists hold, in the device library's terms.
#pragma once

#include "lammps.h"
#include "lib/analysis/neighborhood.h"

namespace tessera {

// Those of `neigh_modify exclude` and `include`, after LAMMPS's init. The type pairs are all there.
ExclusionRules read_exclusions(const LAMMPS_NS::LAMMPS& lmp);
// With the pairs of types that a style leaves to others. `handled` is types x types.
ExclusionRules read_exclusions(const LAMMPS_NS::LAMMPS& lmp, const std::vector<bool>& handled);

// For a compute that takes a list of the usual reach, and looks no further than `cutoff`.
NeighborQuery query_of_usual_list(const LAMMPS_NS::LAMMPS& lmp, double cutoff);

}  // namespace tessera
