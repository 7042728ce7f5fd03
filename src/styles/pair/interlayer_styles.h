#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_interlayer_styles(Registry& registry);

}  // namespace tessera
