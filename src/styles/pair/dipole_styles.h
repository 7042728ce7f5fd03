#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_dipole_styles(Registry& registry);

}  // namespace tessera
