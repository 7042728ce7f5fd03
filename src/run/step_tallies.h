#pragma once

#include <vector>

#include "src/core/force_style.h"

namespace tessera {

// Gives LAMMPS's styles and fixes the tallies that a resident step has reported, as if they had
// computed that step themselves.
void deliver_step_tallies(const LAMMPS_NS::LAMMPS& lmp, ForceSet& forces,
                          std::vector<TallyOwner*> owners, int eflag, int vflag);

}  // namespace tessera
