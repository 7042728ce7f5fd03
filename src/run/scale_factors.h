// The factors of pair style hybrid/scaled. In offload LAMMPS applies them to each sub-style's
// results; in a resident run the kernels do.
#pragma once

#include <string>
#include <vector>

#include "lammps.h"
#include "lmptype.h"

namespace tessera {

// The names of the variables that set factors.
std::vector<std::string> scale_variables(const LAMMPS_NS::LAMMPS& lmp);

// Hands the sub-styles' terms their factors for a step. Any variables must follow from the clock
// alone. Returns whether a factor has changed.
bool send_scale_factors(LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::bigint step);

}  // namespace tessera
