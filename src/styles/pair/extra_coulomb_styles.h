#pragma once

#include "lib/pair/potentials/debye_coulomb.h"
#include "lib/pair/potentials/dsf_coulomb.h"
#include "lib/pair/potentials/expanded_lennard_jones.h"
#include "lib/pair/potentials/slater_coulomb.h"
#include "lib/pair/potentials/wolf_coulomb.h"
#include "pair_born_coul_wolf.h"
#include "pair_coul_slater_long.h"
#include "pair_lj_cut_coul_debye.h"
#include "pair_lj_cut_coul_dsf.h"
#include "pair_lj_expand_coul_long.h"
#include "src/styles/pair/born_styles.h"
#include "src/styles/pair/lennard_jones_styles.h"

namespace tessera {

using BornCoulWolf = BornWolf<LAMMPS_NS::PairBornCoulWolf, WolfCoulomb>;

struct CoulSlaterLong final
    : PairGPU<CoulSlaterLong, LAMMPS_NS::PairCoulSlaterLong, None, SlaterCoulomb> {
  using PairGPU::PairGPU;

  Coulomb coulomb() const { return {g_ewald, cut_coul, lamda}; }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const { return {scale[i][j]}; }
};

struct LjCutCoulDebye final
    : LjCutCoul<LjCutCoulDebye, LAMMPS_NS::PairLJCutCoulDebye, DebyeCoulomb> {
  using LjCutCoul::LjCutCoul;

  Coulomb coulomb() const { return {kappa}; }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const {
    return {min(cut_coulsq[i][j], cutsq[i][j]), 1};
  }
};

struct LjCutCoulDsf final : LjCutCoul<LjCutCoulDsf, LAMMPS_NS::PairLJCutCoulDSF, DsfCoulomb> {
  using LjCutCoul::LjCutCoul;

  Coulomb coulomb() const { return {alpha, cut_coulsq, e_shift, f_shift}; }
  std::optional<double> self_energy() const override { return -(e_shift + M_2_SQRTPI * alpha) / 2; }
};

struct LjExpandCoulLong final : PairGPU<LjExpandCoulLong, LAMMPS_NS::PairLJExpandCoulLong,
                                        ExpandedLennardJones, EwaldCoulomb> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {4 * epsilon[i][j], sigma[i][j], shift[i][j], min(cut_ljsq[i][j], cutsq[i][j]),
            offset[i][j]};
  }
};

}  // namespace tessera
