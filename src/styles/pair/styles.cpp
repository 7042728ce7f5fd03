#include "lib/pair/potentials/wolf_coulomb.h"
#include "pair_coul_wolf.h"
#include "src/core/registry.h"
#include "src/styles/pair/born_styles.h"
#include "src/styles/pair/charmm_styles.h"
#include "src/styles/pair/coulomb_styles.h"
#include "src/styles/pair/lennard_jones_styles.h"
#include "src/styles/pair/morse_styles.h"
#include "src/styles/pair/repulsive_styles.h"
#include "src/styles/pair/table_style.h"

namespace tessera {

void add_pair_styles(Registry& registry) {
  registry.pair<BornStyle>("born/gpu");
  registry.pair<BornCoulLong>("born/coul/long/gpu");
  registry.pair<Buck>("buck/gpu");
  registry.pair<BuckCoulCut>("buck/coul/cut/gpu");
  registry.pair<BuckCoulLong>("buck/coul/long/gpu");
  registry.pair<CoulCut<LAMMPS_NS::PairCoulCut>>("coul/cut/gpu");
  registry.pair<CoulDebye>("coul/debye/gpu");
  registry.pair<CoulDsf>("coul/dsf/gpu");
  registry.pair<CoulLong>("coul/long/gpu");
  registry.pair<CoulWolf<LAMMPS_NS::PairCoulWolf, WolfCoulomb>>("coul/wolf/gpu");
  registry.pair<LjCharmmCoulCharmm>("lj/charmm/coul/charmm/gpu");
  registry.pair<LjCharmmCoulLong>("lj/charmm/coul/long/gpu");
  registry.pair<LjCharmmfswCoulLong>("lj/charmmfsw/coul/long/gpu");
  registry.pair<LjCut>("lj/cut/gpu");
  registry.pair<LjCutCoulCut>("lj/cut/coul/cut/gpu");
  registry.pair<LjCutCoulLong>("lj/cut/coul/long/gpu");
  registry.pair<LjCutTip4pLong>("lj/cut/tip4p/long/gpu");
  registry.pair<LjExpand>("lj/expand/gpu");
  registry.pair<MorseStyle>("morse/gpu");
  registry.pair<SoftStyle>("soft/gpu");
  registry.pair<TableStyle>("table/gpu");
  registry.pair<Tip4pLong>("tip4p/long/gpu");
  registry.pair<YukawaStyle>("yukawa/gpu");
  registry.pair<ZblStyle>("zbl/gpu");
}

}  // namespace tessera
