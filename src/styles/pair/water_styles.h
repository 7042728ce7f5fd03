// The pair styles for four-site water.
#pragma once

#include "lib/pair/potentials/ewald_coulomb.h"
#include "lib/pair/potentials/lennard_jones.h"
#include "pair_lj_cut_tip4p_long.h"
#include "pair_tip4p_long.h"
#include "src/styles/pair/water_gpu.h"

namespace tessera {

struct LjCutTip4pLong final : WaterGPU<LAMMPS_NS::PairLJCutTIP4PLong> {
  using WaterGPU::WaterGPU;

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const auto vdw = [&](int i, int j) -> LennardJones<double>::Coefficients {
      return {4 * epsilon[i][j], square(sigma[i][j]), cut_ljsq[i][j], offset[i][j]};
    };
    return compose(vdw_kernels<LennardJones>(system, vdw),
                   coulomb_kernels<EwaldCoulomb>(system, ewald(g_ewald, cut_coul)));
  }
};

struct Tip4pLong final : WaterGPU<LAMMPS_NS::PairTIP4PLong> {
  using WaterGPU::WaterGPU;

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    return compose(nullptr, coulomb_kernels<EwaldCoulomb>(system, ewald(g_ewald, cut_coul)));
  }
};

}  // namespace tessera
