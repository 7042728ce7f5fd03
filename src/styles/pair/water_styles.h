// The pair styles for four-site water.
#pragma once

#include "pair_lj_cut_tip4p_long.h"
#include "pair_tip4p_long.h"
#include "src/styles/pair/lennard_jones_styles.h"
#include "src/styles/pair/water_gpu.h"

namespace tessera {

struct LjCutTip4pLong final
    : WaterGPU<LjCutCoul<LjCutTip4pLong, LAMMPS_NS::PairLJCutTIP4PLong, EwaldCoulomb>> {
  using WaterGPU::WaterGPU;
};

struct Tip4pLong final
    : WaterGPU<PairGPU<Tip4pLong, LAMMPS_NS::PairTIP4PLong, None, EwaldCoulomb>> {
  using WaterGPU::WaterGPU;
};

}  // namespace tessera
