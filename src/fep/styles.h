#pragma once

#include "plugin/registry.h"

namespace tessera {

void add_adapt_fixes(Registry& registry);
// Only where LAMMPS has the FEP package.
void add_fep_compute(Registry& registry);

}  // namespace tessera
