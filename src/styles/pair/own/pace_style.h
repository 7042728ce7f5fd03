#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_pace_style(Registry& registry);

}  // namespace tessera
