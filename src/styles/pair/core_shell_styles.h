#pragma once

#include "lib/pair/potentials/core_shell.h"
#include "pair_born_coul_long_cs.h"
#include "pair_born_coul_wolf_cs.h"
#include "pair_coul_long_cs.h"
#include "src/styles/pair/born_styles.h"

namespace tessera {

struct BornCoulLongCs final
    : BornCoul<BornCoulLongCs, LAMMPS_NS::PairBornCoulLongCS, CoreShellEwald> {
  using BornCoul::BornCoul;

  Coulomb::Coefficients coulomb_coefficients(int /*i*/, int /*j*/) const { return {1}; }
};

using BornCoulWolfCs = BornWolf<LAMMPS_NS::PairBornCoulWolfCS, CoreShellWolf>;

struct CoulLongCs final : PairGPU<CoulLongCs, LAMMPS_NS::PairCoulLongCS, None, CoreShellEwald> {
  using PairGPU::PairGPU;

  Coulomb::Coefficients coulomb_coefficients(int i, int j) const { return {scale[i][j]}; }
};

}  // namespace tessera
