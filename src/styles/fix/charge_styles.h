#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_reaxff_charges(Registry& registry);
void add_shielded_charges(Registry& registry);

}  // namespace tessera
