#pragma once

#include "src/core/registry.h"

namespace tessera {

void add_chunk_atom(Registry& registry);
void add_chunk_computes(Registry& registry);

}  // namespace tessera
