// The FEP package's soft-core styles for four-site water.
#pragma once

#include "lib/pair/potentials/soft_core_coulomb.h"
#include "lib/pair/potentials/soft_core_lennard_jones.h"
#include "pair_lj_cut_tip4p_long_soft.h"
#include "pair_tip4p_long_soft.h"
#include "src/styles/pair/water_gpu.h"

namespace tessera {

struct LjCutTip4pLongSoft final : WaterGPU<LAMMPS_NS::PairLJCutTIP4PLongSoft> {
  using WaterGPU::WaterGPU;

  // The CPU class keeps lambda^n in lj1, and the two cores in lj3 and lj4.
  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const auto vdw = [&](int i, int j) -> SoftCoreCoefficients<double> {
      return {lj1[i][j] * epsilon[i][j], 1 / square(sigma[i][j]), lj3[i][j], cut_ljsq[i][j],
              offset[i][j]};
    };
    const auto coulomb = [&](int i, int j) -> SoftCoreEwald<double>::Coefficients {
      return {lj1[i][j], lj4[i][j]};
    };
    return compose(vdw_kernels<SoftCoreLennardJones>(system, vdw),
                   coulomb_kernels<SoftCoreEwald>(system, {g_ewald, cut_coulsq}, coulomb));
  }
};

struct Tip4pLongSoft final : WaterGPU<LAMMPS_NS::PairTIP4PLongSoft> {
  using WaterGPU::WaterGPU;

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const auto coulomb = [&](int i, int j) -> SoftCoreEwald<double>::Coefficients {
      return {lam1[i][j], lam2[i][j]};
    };
    return compose(nullptr, coulomb_kernels<SoftCoreEwald>(system, {g_ewald, cut_coulsq}, coulomb));
  }
};

}  // namespace tessera
