#pragma once

// Older versions of LAMMPS lack it.
#if __has_include("pair_coul_cut_soft_gapsys.h")
#include "lib/pair/potentials/gapsys_coulomb.h"
#include "pair_coul_cut_soft_gapsys.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

struct CoulCutSoftGapsys final
    : PairGPU<CoulCutSoftGapsys, LAMMPS_NS::PairCoulCutSoftGapsys, None, GapsysCoulomb> {
  using PairGPU::PairGPU;

  Coulomb coulomb() const { return {sigmaq / force->qqrd2e}; }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const {
    return {cutsq[i][j], alphaq * std::pow(lambda[i][j], 1.0 / 6)};
  }
};

}  // namespace tessera
#endif
