#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_fitted_pair_styles(Registry& registry);

}  // namespace tessera
