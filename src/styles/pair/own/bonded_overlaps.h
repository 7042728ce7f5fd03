#pragma once

#include <functional>
#include <vector>

#include "lammps.h"

namespace tessera {

// The scale factor that GB/VI gives each atom for its overlap with those it is bonded to, at the
// bonds' equilibrium lengths. The result is by atom ID. `radius` takes the index of an owned atom,
// and gives zero for one that takes no part. All ranks call it together.
std::vector<double> scales_from_bonds(LAMMPS_NS::LAMMPS& lmp,
                                      const std::function<double(int)>& radius);

}  // namespace tessera
