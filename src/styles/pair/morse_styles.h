#pragma once

#include "lib/pair/potentials/morse.h"
#include "pair_morse.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

struct MorseStyle final : PairGPU<MorseStyle, LAMMPS_NS::PairMorse, Morse, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {d0[i][j], alpha[i][j], r0[i][j], cutsq[i][j], offset[i][j]};
  }
};

}  // namespace tessera
