// The bonded styles of the MOFFF package.
#pragma once

#include "angle_class2_p6.h"
#include "improper_inversion_harmonic.h"
#include "lib/bonded/potentials/class2.h"
#include "lib/bonded/potentials/inversion.h"
#include "src/styles/bonded/improper_quirks.h"

namespace tessera {

struct AngleClass2P6 final : BondedGPU<LAMMPS_NS::AngleClass2P6, Class2P6Angle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{{theta0[type], k2[type], k3[type], k4[type]},
             {bb_k[type], bb_r1[type], bb_r2[type]},
             {ba_k1[type], ba_r1[type], theta0[type]},
             {ba_k2[type], ba_r2[type], theta0[type]}},
            k5[type],
            k6[type]};
  }
};

struct ImproperInversionHarmonic final
    : CentreFirstImproper<LAMMPS_NS::ImproperInversionHarmonic, HarmonicInversion> {
  using CentreFirstImproper::CentreFirstImproper;
  Coefficients coefficients(int type) const override { return {kw[type], w0[type]}; }
};

}  // namespace tessera
