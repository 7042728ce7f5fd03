#pragma once

#include "pair/pair_gpu.h"
#include "pair/potentials/cut_coulomb.h"
#include "pair_coul_cut.h"
#include "pair_coul_long.h"

namespace tessera {

struct CoulCut final : PairGPU<CoulCut, LAMMPS_NS::PairCoulCut, None, CutCoulomb> {
  using PairGPU::PairGPU;

  Coulomb::Coefficients coulomb_coefficients(int i, int j) const {
    return {square(cut[i][j]), scale[i][j]};
  }
};

struct CoulLong final : PairGPU<CoulLong, LAMMPS_NS::PairCoulLong, None, ScaledEwaldCoulomb> {
  using PairGPU::PairGPU;

  Coulomb coulomb() { return Coulomb(ewald(g_ewald, cut_coul)); }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const { return {scale[i][j]}; }
};

}  // namespace tessera
