// The pair styles that are done by a fitted table. scripts/style_table.py reads their names here.
#include "src/core/registry.h"

#include "library.h"
#include "pair_born_coul_dsf.h"
#include "pair_born_coul_dsf_cs.h"
#include "pair_born_coul_msm.h"
#include "pair_born_gauss.h"
#include "pair_buck6d_coul_gauss_dsf.h"
#include "pair_buck6d_coul_gauss_long.h"
#include "pair_buck_coul_msm.h"
#include "pair_buck_long_coul_long.h"
#include "pair_buck_mdf.h"
#include "pair_cosine_squared.h"
#include "pair_coul_diel.h"
#include "pair_coul_exclude.h"
#include "pair_coul_msm.h"
#include "pair_coul_slater_cut.h"
#include "pair_harmonic_cut.h"
#include "pair_lennard_mdf.h"
#include "pair_lepton.h"
#include "pair_lepton_coul.h"
#include "pair_lj_charmm_coul_charmm_implicit.h"
#include "pair_lj_charmm_coul_msm.h"
#include "pair_lj_charmmfsw_coul_charmmfsh.h"
#include "pair_lj_class2_coul_cut.h"
#include "pair_lj_class2_coul_long_cs.h"
#include "pair_lj_cut_coul_long_cs.h"
#include "pair_lj_cut_coul_msm.h"
#include "pair_lj_cut_coul_wolf.h"
#include "pair_lj_gromacs_coul_gromacs.h"
#include "pair_lj_long_coul_long.h"
#include "pair_lj_mdf.h"
#include "pair_lj_relres.h"
#include "pair_lj_smooth_linear.h"
#include "pair_lj_spica_coul_msm.h"
#include "pair_lj_switch3_coulgauss_long.h"
#include "pair_mm3_switch3_coulgauss_long.h"
#include "pair_momb.h"
#include "pair_morse_smooth_linear.h"
#include "pair_nm_cut.h"
#include "pair_nm_cut_coul_cut.h"
#include "pair_nm_cut_coul_long.h"
#include "pair_nm_cut_split.h"
#include "pair_pedone.h"
#include "pair_wf_cut.h"
#include "src/styles/pair/fitted/lepton_pair.h"

// Older versions of LAMMPS lack these.
#if __has_include("pair_coul_esp.h")
#include "pair_coul_esp.h"
#include "pair_lj_cut_coul_esp.h"
#endif
#if __has_include("pair_lj_pirani.h")
#include "pair_lj_pirani.h"
#endif
#if __has_include("pair_lj_cut_soft_gapsys.h")
#include "pair_lj_cut_soft_gapsys.h"
#endif

namespace tessera {

void add_fitted_pair_styles(Registry& registry) {
  using namespace LAMMPS_NS;
  const auto has = [](const char* package) { return lammps_config_has_package(package) != 0; };
  registry.pair<FittedPair<PairBornCoulMSM>>("born/coul/msm/gpu");
  registry.pair<FittedPair<PairBuckCoulMSM>>("buck/coul/msm/gpu");
  registry.pair<FittedPair<PairBuckLongCoulLong>>("buck/long/coul/long/gpu");
  registry.pair<FittedPair<PairCoulMSM>>("coul/msm/gpu");
  registry.pair<FittedPair<PairLJCharmmCoulCharmmImplicit>>("lj/charmm/coul/charmm/implicit/gpu");
  registry.pair<FittedPair<PairLJCharmmCoulMSM>>("lj/charmm/coul/msm/gpu");
  registry.pair<FittedPair<PairLJCharmmfswCoulCharmmfsh>>("lj/charmmfsw/coul/charmmfsh/gpu");
  registry.pair<FittedPair<PairLJCutCoulMSM>>("lj/cut/coul/msm/gpu");
  registry.pair<FittedPair<PairLJLongCoulLong>>("lj/long/coul/long/gpu");
  if (has("CG-SPICA")) {
    registry.pair<FittedPair<PairLJSPICACoulMSM>>("lj/sdk/coul/msm/gpu");
    registry.pair<FittedPair<PairLJSPICACoulMSM>>("lj/spica/coul/msm/gpu");
  }
  if (has("CLASS2")) {
    registry.pair<FittedPair<PairLJClass2CoulCut>>("lj/class2/coul/cut/gpu");
  }
  if (has("CORESHELL")) {
    registry.pair<FittedPair<PairLJCutCoulLongCS>>("lj/cut/coul/long/cs/gpu");
  }
  if (has("CORESHELL") && has("CLASS2")) {
    registry.pair<FittedPair<PairLJClass2CoulLongCS>>("lj/class2/coul/long/cs/gpu");
  }
  if (has("CORESHELL") && has("EXTRA-PAIR")) {
    registry.pair<FittedPair<PairBornCoulDSFCS>>("born/coul/dsf/cs/gpu");
  }
  if (has("EXTRA-PAIR")) {
    registry.pair<FittedPair<PairBornCoulDSF>>("born/coul/dsf/gpu");
    registry.pair<FittedPair<PairBornGauss>>("born/gauss/gpu");
    registry.pair<FittedPair<PairBuckMDF>>("buck/mdf/gpu");
    registry.pair<FittedPair<PairCosineSquared>>("cosine/squared/gpu");
    registry.pair<FittedPair<PairCoulDiel>>("coul/diel/gpu");
    registry.pair<FittedPair<PairCoulExclude>>("coul/exclude/gpu");
    registry.pair<FittedPair<PairCoulSlaterCut>>("coul/slater/cut/gpu");
    registry.pair<FittedPair<PairHarmonicCut>>("harmonic/cut/gpu");
    registry.pair<FittedPair<PairLennardMDF>>("lennard/mdf/gpu");
    registry.pair<FittedPair<PairLJCutCoulWolf>>("lj/cut/coul/wolf/gpu");
    registry.pair<FittedPair<PairLJGromacsCoulGromacs>>("lj/gromacs/coul/gromacs/gpu");
    registry.pair<FittedPair<PairLJMDF>>("lj/mdf/gpu");
    registry.pair<FittedPair<PairLJRelRes>>("lj/relres/gpu");
    registry.pair<FittedPair<PairLJSmoothLinear>>("lj/sf/gpu");
    registry.pair<FittedPair<PairLJSmoothLinear>>("lj/smooth/linear/gpu");
    registry.pair<FittedPair<PairMomb>>("momb/gpu");
    registry.pair<FittedPair<PairMorseSmoothLinear>>("morse/smooth/linear/gpu");
    registry.pair<FittedPair<PairNMCut>>("nm/cut/gpu");
    registry.pair<FittedPair<PairNMCutCoulCut>>("nm/cut/coul/cut/gpu");
    registry.pair<FittedPair<PairNMCutCoulLong>>("nm/cut/coul/long/gpu");
    registry.pair<FittedPair<PairNMCutSplit>>("nm/cut/split/gpu");
    registry.pair<FittedPair<PairPedone>>("pedone/gpu");
    registry.pair<FittedPair<PairWFCut>>("wf/cut/gpu");
  }
  if (has("LEPTON")) {
    registry.pair<FittedLepton<PairLepton>>("lepton/gpu");
    registry.pair<FittedLepton<PairLeptonCoul>>("lepton/coul/gpu");
  }
  if (has("MOFFF")) {
    registry.pair<FittedPair<PairBuck6dCoulGaussDSF>>("buck6d/coul/gauss/dsf/gpu");
    registry.pair<FittedPair<PairBuck6dCoulGaussLong>>("buck6d/coul/gauss/long/gpu");
  }
  if (has("YAFF")) {
    registry.pair<FittedPair<PairLJSwitch3CoulGaussLong>>("lj/switch3/coulgauss/long/gpu");
    registry.pair<FittedPair<PairMM3Switch3CoulGaussLong>>("mm3/switch3/coulgauss/long/gpu");
  }
#if __has_include("pair_coul_esp.h")
  registry.pair<FittedPair<PairCoulEsp>>("coul/esp/gpu");
  registry.pair<FittedPair<PairLJCutCoulEsp>>("lj/cut/coul/esp/gpu");
#endif
#if __has_include("pair_lj_pirani.h")
  if (has("EXTRA-PAIR")) registry.pair<FittedPair<PairLJPirani>>("lj/pirani/gpu");
#endif
#if __has_include("pair_lj_cut_soft_gapsys.h")
  if (has("FEP")) registry.pair<FittedPair<PairLJCutSoftGapsys>>("lj/cut/soft/gapsys/gpu");
#endif
}

}  // namespace tessera
