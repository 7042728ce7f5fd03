#pragma once

#include "lib/pair/potentials/charmm_switch.h"

namespace tessera {

template <class Real>
struct CharmmLennardJones {
  struct alignas(2 * sizeof(Real)) Coefficients {
    Real four_epsilon;
    Real sigma_sq;
  };

  CharmmSwitch<Real> fade;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real ratio_2 = c.sigma_sq * r.inverse_squared;
    const Real ratio_6 = ratio_2 * ratio_2 * ratio_2;
    const Real attraction = c.four_epsilon * ratio_6;
    const Real progress = fade.progress(r.squared);
    const Real kept = fade.value(progress);
    const Real slope = 12 * fade.inverse_width;
    const Real from_potential = (12 * ratio_6 - 6) * r.inverse_squared * kept;
    const Real from_switch = (slope * ratio_6 - slope) * (progress * (1 - progress));
    return {attraction * (from_potential + from_switch), attraction * (ratio_6 - 1) * kept};
  }
};

}  // namespace tessera
