#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_extended_dpd_styles(Registry& registry);
void add_meso_dpd_styles(Registry& registry);
void add_sph_styles(Registry& registry);

}  // namespace tessera
