#pragma once

#include <string>
#include <vector>

#include "plugin/registry.h"

namespace tessera {

// The names of those that any fix adapt or adapt/fep will set. Known before the fixes' init().
std::vector<std::string> adapted_pair_parameters(const LAMMPS_NS::LAMMPS& lmp);

void add_adapt_fixes(Registry& registry);
// Only where LAMMPS has the FEP package.
void add_fep_compute(Registry& registry);

}  // namespace tessera
