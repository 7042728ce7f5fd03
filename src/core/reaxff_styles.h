#pragma once

namespace tessera {

class Registry;

void add_reaxff_pair(Registry& registry);
void add_reaxff_outputs(Registry& registry);

}  // namespace tessera
