#pragma once

#include "lib/pair/potentials/integer_mie.h"
#include "pair_lj_class2.h"
#include "pair_lj_class2_coul_long.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

struct LjClass2 final : PairGPU<LjClass2, LAMMPS_NS::PairLJClass2, IntegerMie, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {2 * epsilon[i][j], 3 * epsilon[i][j], 9, 6, sigma[i][j], cutsq[i][j], offset[i][j]};
  }
};

struct LjClass2CoulLong final
    : PairGPU<LjClass2CoulLong, LAMMPS_NS::PairLJClass2CoulLong, IntegerMie, EwaldCoulomb> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {2 * epsilon[i][j], 3 * epsilon[i][j], 9, 6, sigma[i][j], cut_ljsq[i][j], offset[i][j]};
  }
};

}  // namespace tessera
