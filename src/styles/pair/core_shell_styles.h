#pragma once

#include "lib/pair/potentials/core_shell.h"
#include "pair_born_coul_long_cs.h"
#include "pair_born_coul_wolf_cs.h"
#include "pair_buck_coul_long_cs.h"
#include "pair_coul_long_cs.h"
#include "pair_coul_wolf_cs.h"
#include "src/styles/pair/born_styles.h"

namespace tessera {

struct BornCoulLongCs final
    : BornCoul<BornCoulLongCs, LAMMPS_NS::PairBornCoulLongCS, CoreShellEwald> {
  using BornCoul::BornCoul;

  Coulomb::Coefficients coulomb_coefficients(int /*i*/, int /*j*/) const { return {1}; }
};

using BornCoulWolfCs = BornWolf<LAMMPS_NS::PairBornCoulWolfCS, CoreShellWolf>;

struct BuckCoulLongCs final
    : PairGPU<BuckCoulLongCs, LAMMPS_NS::PairBuckCoulLongCS, Born, CoreShellEwald> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(a[i][j], rho[i][j], 0, c[i][j], 0, cut_ljsq[i][j], offset[i][j]);
  }
  Coulomb::Coefficients coulomb_coefficients(int /*i*/, int /*j*/) const { return {1}; }
};

using CoulWolfCs = CoulWolf<LAMMPS_NS::PairCoulWolfCS, CoreShellWolf>;

struct CoulLongCs final : PairGPU<CoulLongCs, LAMMPS_NS::PairCoulLongCS, None, CoreShellEwald> {
  using PairGPU::PairGPU;

  Coulomb::Coefficients coulomb_coefficients(int i, int j) const { return {scale[i][j]}; }
};

}  // namespace tessera
