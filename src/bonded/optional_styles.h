#pragma once

#include "plugin/registry.h"

namespace tessera {

// Those whose parents are in packages that a LAMMPS may lack.
void add_optional_bonded_styles(Registry& registry);

}  // namespace tessera
