#pragma once

#include "plugin/registry.h"

namespace tessera {

void add_rigid_styles(Registry& registry);

}  // namespace tessera
