#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_snap_style(Registry& registry);
void add_mliap_style(Registry& registry);

}  // namespace tessera
