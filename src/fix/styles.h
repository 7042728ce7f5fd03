#pragma once

#include "plugin/registry.h"

namespace tessera {

// Parts of add_fix_styles().
void add_colloid_wall(Registry& registry);
void add_force_fixes(Registry& registry);
void add_indenter(Registry& registry);
void add_restraint_fixes(Registry& registry);
void add_wall_fixes(Registry& registry);

}  // namespace tessera
