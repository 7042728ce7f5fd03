#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_granular_pair_styles(Registry& registry);
void add_granular_walls(Registry& registry);

}  // namespace tessera
