#include "pair/charmm_styles.h"
#include "pair/coulomb_styles.h"
#include "pair/lennard_jones_styles.h"
#include "plugin/registry.h"

namespace tessera {

void add_pair_styles(Registry& registry) {
  registry.pair<CoulCut>("coul/cut/gpu");
  registry.pair<CoulLong>("coul/long/gpu");
  registry.pair<LjCharmmCoulCharmm>("lj/charmm/coul/charmm/gpu");
  registry.pair<LjCharmmCoulLong>("lj/charmm/coul/long/gpu");
  registry.pair<LjCut>("lj/cut/gpu");
  registry.pair<LjCutCoulCut>("lj/cut/coul/cut/gpu");
  registry.pair<LjCutCoulLong>("lj/cut/coul/long/gpu");
}

}  // namespace tessera
