#pragma once

#include "lib/force/centroid_virials.h"
#include "lib/observe/atom_value.h"

namespace tessera {

// For compute centroid/stress/atom: stores nine values for each owned atom, in host order. They are
// the `symmetric` stress, and the terms' centroid virials on the same scale. It does not block.
void store_centroid_stresses(System& system, const AtomValue& symmetric,
                             const std::vector<const CentroidTallies*>& terms, double* rows);

}  // namespace tessera
