// The angle styles of the EXTRA-MOLECULE package.
#pragma once

#include "angle_cosine_delta.h"
#include "angle_cosine_periodic.h"
#include "angle_cosine_shift.h"
#include "angle_cosine_shift_exp.h"
#include "angle_cosine_squared_restricted.h"
#include "angle_fourier.h"
#include "angle_fourier_simple.h"
#include "angle_gaussian.h"
#include "angle_mwlc.h"
#include "angle_quartic.h"
#include "force.h"
#include "lib/bonded/potentials/angles.h"
#include "src/lammps/version.h"
#include "src/styles/bonded/bonded_gpu.h"

namespace tessera {

struct AngleCosineDelta final : BondedGPU<LAMMPS_NS::AngleCosineDelta, CosineDeltaAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {k[type], std::cos(theta0[type]), std::sin(theta0[type])};
  }
  std::string difference() const override {
    if (!cosine_delta_is_wrong) return {};
    return "the force of angle style cosine/delta is the gradient of its energy. That of this "
           "LAMMPS's CPU style is not, and differs here";
  }
};

struct AngleCosinePeriodic final : BondedGPU<LAMMPS_NS::AngleCosinePeriodic, PeriodicAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    const int sign = multiplicity[type] % 2 == 0 ? -b[type] : b[type];
    return {2 * k[type], 2 * k[type] * sign, 1.0 * multiplicity[type]};
  }
};

struct AngleCosineShift final : BondedGPU<LAMMPS_NS::AngleCosineShift, ShiftedCosineAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {ShiftedCosineWell<double>::of(2 * k[type], std::cos(theta[type]), std::sin(theta[type]),
                                          0)};
  }
};

struct AngleCosineShiftExp final : BondedGPU<LAMMPS_NS::AngleCosineShiftExp, ShiftedCosineAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {ShiftedCosineWell<double>::of(umin[type], cost[type], sint[type], a[type])};
  }
};

struct AngleRestricted final : BondedGPU<LAMMPS_NS::AngleCosineSquaredRestricted, RestrictedAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {{k[type], std::cos(theta0[type])}}; }
};

struct AngleFourier final : BondedGPU<LAMMPS_NS::AngleFourier, CosineAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {
        Parabola<double>::of_harmonics(k[type] * C0[type], k[type] * C1[type], k[type] * C2[type])};
  }
};

struct AngleFourierSimple final : BondedGPU<LAMMPS_NS::AngleFourierSimple, WaveAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {k[type], k[type] * C[type], N[type]};
  }
  std::string difference() const override {
    if (!any_type(
            [&](int type) { return std::fabs(N[type]) > 2 || N[type] != std::rint(N[type]); }))
      return {};
    return "the forces of angle style fourier/simple are the gradient of its energy. The CPU's are "
           "that only for an n of 0, 1 or 2, and differ here";
  }
};

struct AngleGaussian final : BondedGPU<LAMMPS_NS::AngleGaussian, GaussianAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{force->boltz * angle_temperature[type], 1.0 * nterms[type]}};
  }
  std::vector<Row> rows(int type) const override {
    std::vector<Row> peaks(nterms[type]);
    for (int k = 0; k < nterms[type]; ++k)
      peaks[k] = Row::of(theta0[type][k], width[type][k], alpha[type][k]);
    return peaks;
  }
};

struct AngleMwlc final : BondedGPU<LAMMPS_NS::AngleMWLC, MeltableAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    const double thermal = force->boltz * temp[type];
    return {thermal, k1[type], k2[type], mu[type],
            thermal * std::log1p(std::exp(-mu[type] / thermal))};
  }
};

struct AngleQuartic final : BondedGPU<LAMMPS_NS::AngleQuartic, PolynomialAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return Coefficients::of(theta0[type], {k2[type], k3[type], k4[type]});
  }
};

}  // namespace tessera
