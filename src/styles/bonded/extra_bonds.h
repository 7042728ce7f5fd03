// The bond styles of the EXTRA-MOLECULE package.
#pragma once

#include <limits>

#include "bond_fene_nm.h"
#include "bond_gaussian.h"
#include "bond_harmonic_shift.h"
#include "bond_harmonic_shift_cut.h"
#include "bond_nonlinear.h"
#include "force.h"
#include "lib/bonded/potentials/bonds.h"
#include "src/styles/bonded/bonded_gpu.h"
#if __has_include("bond_quartic_exp.h")
#include "bond_quartic_exp.h"
#endif

namespace tessera {

struct BondNonlinear final : BondedGPU<LAMMPS_NS::BondNonlinear, NonlinearBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {epsilon[type], r0[type], square(lamda[type])};
  }
};

struct BondFeneNm final : BondedGPU<LAMMPS_NS::BondFENENM, MieFeneBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{k[type], square(r0[type])},
            epsilon[type] / (nn[type] - mm[type]),
            square(sigma[type]),
            nn[type],
            mm[type]};
  }
};

struct BondGaussian final : BondedGPU<LAMMPS_NS::BondGaussian, GaussianBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{force->boltz * bond_temperature[type], 1.0 * nterms[type]}};
  }
  std::vector<Row> rows(int type) const override {
    std::vector<Row> peaks(nterms[type]);
    for (int k = 0; k < nterms[type]; ++k)
      peaks[k] = Row::of(r0[type][k], width[type][k], alpha[type][k]);
    return peaks;
  }
};

struct BondHarmonicShift final : BondedGPU<LAMMPS_NS::BondHarmonicShift, CutBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{r0[type], -k[type] * square(r0[type] - r1[type]), 0, k[type]},
            std::numeric_limits<double>::infinity()};
  }
};

struct BondHarmonicShiftCut final : BondedGPU<LAMMPS_NS::BondHarmonicShiftCut, CutBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{r0[type], -k[type] * square(r0[type] - r1[type]), 0, k[type]}, r1[type]};
  }
};

#if __has_include("bond_quartic_exp.h")
struct BondQuarticExp final : BondedGPU<LAMMPS_NS::BondQuarticExp, QuarticExpBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    const bool decays = A[type] != 0 && B[type] != 0;
    return {
        {r0[type], k2[type], k3[type], k4[type]}, decays ? A[type] : 0, decays ? 1 / B[type] : 0};
  }
};
#endif

}  // namespace tessera
