// The styles that need LAMMPS's ASPHERE package.

#pragma once

#include "atom.h"
#include "error.h"
#include "plugin/lammps_version.h"
#include "plugin/registry.h"

namespace tessera {

void add_asphere_integrators(Registry& registry);
void add_asphere_pair_styles(Registry& registry);

inline void refuse_superellipsoids(LAMMPS_NS::LAMMPS* lmp, const std::string& kind,
                                   const std::string& style) {
  if (!has_superellipsoids(*lmp->atom)) return;
  lmp->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                  kind + " " + style +
                      " does not work with superellipsoids in Tessera. Put its command between "
                      "'suffix off' and 'suffix on'");
}

}  // namespace tessera
