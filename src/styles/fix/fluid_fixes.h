#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_meso_dpd_fixes(Registry& registry);
void add_sph_fixes(Registry& registry);

}  // namespace tessera
