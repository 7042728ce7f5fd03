// The styles that need LAMMPS's MANYBODY package.

#pragma once

#include "plugin/registry.h"

namespace tessera {

void add_eam_styles(Registry& registry);
void add_three_body_styles(Registry& registry);

}  // namespace tessera
