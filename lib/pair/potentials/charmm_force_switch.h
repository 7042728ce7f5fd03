#pragma once

#include "lib/pair/potentials/charmm_switch.h"

namespace tessera {

// Lennard-Jones with CHARMM's force switching. As on the CPU, the force is scaled by the switching
// function, while the energy is that of Steinbach and Brooks, whose slope differs a little from it.
template <class Real>
struct CharmmForceSwitch {
  struct alignas(2 * sizeof(Real)) Coefficients {
    Real four_epsilon, sigma_sq;
  };

  CharmmSwitch<Real> fade;
  Real inner_sq, cutoff_sq, inverse_cutoff;
  // For the terms in r^-6 and r^-12: their shifts inside the inner cutoff, and factors outside it.
  Real shift_6, shift_12, factor_6, factor_12;

  static CharmmForceSwitch between(Real inner, Real outer) {
    const Real ratio_3 = std::pow(inner / outer, 3);
    return {CharmmSwitch<Real>::between(inner, outer),
            square(inner),
            square(outer),
            1 / outer,
            1 / ratio_3,
            1 / square(ratio_3),
            1 / (1 - ratio_3),
            1 / (1 - square(ratio_3))};
  }

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real ratio_2 = c.sigma_sq * r.inverse_squared;
    const Real ratio_6 = square(ratio_2) * ratio_2;
    const Real attraction = c.four_epsilon * ratio_6;
    const Real reach = r.value() * inverse_cutoff;
    const Real reach_3 = square(reach) * reach;
    const Real reach_6 = square(reach_3);
    const bool outside = r.squared > inner_sq;
    const Real kept_6 = outside ? factor_6 * square(1 - reach_3) : 1 - shift_6 * reach_6;
    const Real kept_12 = outside ? factor_12 * square(1 - reach_6) : 1 - shift_12 * square(reach_6);
    const Interaction<Real> full{
        attraction * (12 * ratio_6 - 6) * r.inverse_squared * fade.value(fade.progress(r.squared)),
        attraction * (ratio_6 * kept_12 - kept_6)};
    return full.only_if(r.squared < cutoff_sq);
  }
};

}  // namespace tessera
