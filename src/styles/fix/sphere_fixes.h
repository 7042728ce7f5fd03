#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_sphere_fixes(Registry& registry);

}  // namespace tessera
