#pragma once

#include "lammps.h"
#include "src/core/options.h"

namespace tessera {

// The index of this rank's GPU among those that it sees. All ranks call it together, and throw
// together if any has none.
int choose_device(LAMMPS_NS::LAMMPS* lmp, const Options& options);

}  // namespace tessera
