// The pair styles whose parents are in packages that a LAMMPS may lack.
#include "library.h"
#include "pair_coul_cut_global.h"
#include "src/core/registry.h"
#include "src/styles/pair/class2_styles.h"
#include "src/styles/pair/colloid_styles.h"
#include "src/styles/pair/core_shell_styles.h"
#include "src/styles/pair/coulomb_styles.h"
#include "src/styles/pair/extra_coulomb_styles.h"
#include "src/styles/pair/extra_vdw_styles.h"
#include "src/styles/pair/gapsys_style.h"
#include "src/styles/pair/soft_core_styles.h"
#include "src/styles/pair/spica_styles.h"
#include "src/styles/pair/variable_charge_styles.h"

namespace tessera {

void add_optional_pair_styles(Registry& registry) {
  const auto has = [](const char* package) { return lammps_config_has_package(package) != 0; };
  if (has("CG-SPICA")) {
    registry.pair<LjSpica>("lj/sdk/gpu");
    registry.pair<LjSpicaCoulLong>("lj/sdk/coul/long/gpu");
    registry.pair<LjSpica>("lj/spica/gpu");
    registry.pair<LjSpicaCoulLong>("lj/spica/coul/long/gpu");
  }
  if (has("CLASS2")) {
    registry.pair<LjClass2>("lj/class2/gpu");
    registry.pair<LjClass2CoulLong>("lj/class2/coul/long/gpu");
  }
  if (has("COLLOID")) {
    registry.pair<ColloidStyle>("colloid/gpu");
    registry.pair<YukawaColloid>("yukawa/colloid/gpu");
  }
  if (has("CORESHELL")) {
    registry.pair<BornCoulLongCs>("born/coul/long/cs/gpu");
    registry.pair<BuckCoulLongCs>("buck/coul/long/cs/gpu");
    registry.pair<CoulLongCs>("coul/long/cs/gpu");
    registry.pair<CoulWolfCs>("coul/wolf/cs/gpu");
  }
  if (has("CORESHELL") && has("EXTRA-PAIR")) {
    registry.pair<BornCoulWolfCs>("born/coul/wolf/cs/gpu");
  }
  if (has("EXTRA-PAIR")) {
    registry.pair<BeckStyle>("beck/gpu");
    registry.pair<BornCoulWolf>("born/coul/wolf/gpu");
    registry.pair<CoulCtip>("coul/ctip/gpu");
    registry.pair<CoulCut<LAMMPS_NS::PairCoulCutGlobal>>("coul/cut/global/gpu");
    registry.pair<CoulSlaterLong>("coul/slater/long/gpu");
    registry.pair<GaussStyle>("gauss/gpu");
    registry.pair<GaussCut>("gauss/cut/gpu");
    registry.pair<LjCubic>("lj/cubic/gpu");
    registry.pair<LjCutCoulDebye>("lj/cut/coul/debye/gpu");
    registry.pair<LjCutCoulDsf>("lj/cut/coul/dsf/gpu");
    registry.pair<LjExpandCoulLong>("lj/expand/coul/long/gpu");
    registry.pair<LjGromacs>("lj/gromacs/gpu");
    registry.pair<LjSmooth>("lj/smooth/gpu");
    registry.pair<Lj96Cut>("lj96/cut/gpu");
    registry.pair<MieCut>("mie/cut/gpu");
    registry.pair<Ufm>("ufm/gpu");
  }
  if (has("FEP")) {
    registry.pair<CoulCutSoft>("coul/cut/soft/gpu");
#if __has_include("pair_coul_cut_soft_gapsys.h")
    registry.pair<CoulCutSoftGapsys>("coul/cut/soft/gapsys/gpu");
#endif
    registry.pair<CoulLongSoft>("coul/long/soft/gpu");
    registry.pair<LjCharmmCoulLongSoft>("lj/charmm/coul/long/soft/gpu");
    registry.pair<LjClass2CoulCutSoft>("lj/class2/coul/cut/soft/gpu");
    registry.pair<LjClass2CoulLongSoft>("lj/class2/coul/long/soft/gpu");
    registry.pair<LjClass2Soft>("lj/class2/soft/gpu");
    registry.pair<LjCutCoulCutSoft>("lj/cut/coul/cut/soft/gpu");
    registry.pair<LjCutCoulLongSoft>("lj/cut/coul/long/soft/gpu");
    registry.pair<LjCutSoft>("lj/cut/soft/gpu");
    registry.pair<LjCutTip4pLongSoft>("lj/cut/tip4p/long/soft/gpu");
    registry.pair<MorseSoft>("morse/soft/gpu");
    registry.pair<Tip4pLongSoft>("tip4p/long/soft/gpu");
  }
  if (has("KSPACE")) registry.pair<CoulStreitz>("coul/streitz/gpu");
}

}  // namespace tessera
