// The bonded styles of the EXTRA-MOLECULE package.
#pragma once

#include "angle_cosine_periodic.h"
#include "angle_fourier.h"
#include "bond_nonlinear.h"
#include "dihedral_fourier.h"
#include "dihedral_nharmonic.h"
#include "improper_fourier.h"
#include "lib/bonded/potentials/angles.h"
#include "lib/bonded/potentials/bonds.h"
#include "lib/bonded/potentials/inversion.h"
#include "lib/bonded/potentials/torsions.h"
#include "src/styles/bonded/bonded_gpu.h"

namespace tessera {

struct BondNonlinear final : BondedGPU<LAMMPS_NS::BondNonlinear, NonlinearBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {epsilon[type], r0[type], square(lamda[type])};
  }
};

struct AngleCosinePeriodic final : BondedGPU<LAMMPS_NS::AngleCosinePeriodic, PeriodicAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    const int sign = multiplicity[type] % 2 == 0 ? -b[type] : b[type];
    return {2 * k[type], 2 * k[type] * sign, 1.0 * multiplicity[type]};
  }
};

struct AngleFourier final : BondedGPU<LAMMPS_NS::AngleFourier, CosineAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {
        Parabola<double>::of_harmonics(k[type] * C0[type], k[type] * C1[type], k[type] * C2[type])};
  }
};

// Terms of one multiplicity share a row. As on the CPU, a negative multiplicity counts as zero.
struct DihedralFourier final : BondedGPU<LAMMPS_NS::DihedralFourier, FourierTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    double constant = 0;
    for (int term = 0; term < nterms[type]; ++term) {
      constant += k[type][term] * (multiplicity[type][term] > 0 ? 1 : 1 + cos_shift[type][term]);
    }
    return {constant, 1.0 * highest(type)};
  }
  std::vector<Row> rows(int type) const override {
    std::vector<Row> series(highest(type));
    for (int term = 0; term < nterms[type]; ++term) {
      if (multiplicity[type][term] <= 0) continue;
      Row& row = series[multiplicity[type][term] - 1];
      row.of_cosine += k[type][term] * cos_shift[type][term];
      row.of_sine += k[type][term] * sin_shift[type][term];
    }
    return series;
  }
  int highest(int type) const {
    return max(0, *std::max_element(multiplicity[type], multiplicity[type] + nterms[type]));
  }
};

struct DihedralNHarmonic final : BondedGPU<LAMMPS_NS::DihedralNHarmonic, PolynomialTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {1.0 * nterms[type]}; }
  std::vector<Row> rows(int type) const override {
    std::vector<Row> series(nterms[type]);
    for (int power = 0; power < nterms[type]; ++power) series[power] = {a[type][power]};
    return series;
  }
};

struct ImproperFourier final : BondedGPU<LAMMPS_NS::ImproperFourier, Inversion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {
        Parabola<double>::of_harmonics(k[type] * C0[type], k[type] * C1[type], k[type] * C2[type]),
        all[type] != 0 ? 1.0 : 0.0};
  }
};

}  // namespace tessera
