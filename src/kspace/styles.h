#pragma once

#include "plugin/registry.h"

namespace tessera {

void add_kspace_styles(Registry& registry);

}  // namespace tessera
