// The bonded styles of the YAFF package.
#pragma once

#include "angle_cross.h"
#include "angle_mm3.h"
#include "bond_mm3.h"
#include "force.h"
#include "improper_distharm.h"
#include "improper_sqdistharm.h"
#include "lib/bonded/potentials/angles.h"
#include "lib/bonded/potentials/bonds.h"
#include "lib/bonded/potentials/class2.h"
#include "lib/bonded/potentials/impropers.h"
#include "src/styles/bonded/improper_quirks.h"

namespace tessera {

struct BondMm3 final : BondedGPU<LAMMPS_NS::BondMM3, QuarticBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    const double decay = 2.55 / force->angstrom;
    return {{r0[type], k2[type], -k2[type] * decay, k2[type] * square(decay) * 7 / 12}};
  }
};

struct AngleCross final : BondedGPU<LAMMPS_NS::AngleCross, Class2Angle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{},
            {kss[type], r00[type], r01[type]},
            {kbs0[type], r00[type], theta0[type]},
            {kbs1[type], r01[type], theta0[type]}};
  }
};

// MM3's factors in radians, with the CPU's digits.
struct AngleMm3 final : BondedGPU<LAMMPS_NS::AngleMM3, PolynomialAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    const double k = k2[type];
    return {theta0[type],
            {k, -0.802141 * k, 0.183837 * k, -0.131664 * k, 0.237090 * k},
            {2 * k, -2.406422 * k, 0.735348 * k, -0.6478318 * k, 1.422540 * k},
            0};
  }
};

struct ImproperDistHarm final : CentreFirstImproper<LAMMPS_NS::ImproperDistHarm, HeightImproper> {
  using CentreFirstImproper::CentreFirstImproper;
  Coefficients coefficients(int type) const override { return {0, {chi[type], k[type], 0, 0}}; }
};

struct ImproperSqDistHarm final
    : CentreFirstImproper<LAMMPS_NS::ImproperSQDistHarm, HeightImproper> {
  using CentreFirstImproper::CentreFirstImproper;
  Coefficients coefficients(int type) const override {
    return {k[type] * square(chi[type]), {0, -2 * k[type] * chi[type], 0, k[type]}};
  }
};

}  // namespace tessera
