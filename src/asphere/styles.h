// The styles that need LAMMPS's ASPHERE package.

#pragma once

#include "plugin/registry.h"

namespace tessera {

void add_asphere_integrators(Registry& registry);
void add_asphere_pair_styles(Registry& registry);

}  // namespace tessera
