#pragma once

#include "plugin/registry.h"

namespace tessera {

// Fix deform, and the thermostats and the barostat that are not plain Nose-Hoover or Langevin.
void add_bath_styles(Registry& registry);
// It needs LAMMPS's EXTRA-FIX package.
void add_csvr_style(Registry& registry);

}  // namespace tessera
