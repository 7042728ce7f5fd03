#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// Beck's potential for helium:
// A exp(-alpha r - beta r^6) - B / (r^2 + a^2)^3 (1 + (2.709 + 3 a^2) / (r^2 + a^2)).
template <class Real>
struct Beck {
  struct alignas(4 * sizeof(Real)) Coefficients {
    Real height, steepness;
    Real hardening, dispersion;  // beta r^6 and B / r^6 at the cutoff
    Real core_sq, cutoff_sq, inverse_cutoff_sq;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real reach_2 = r.squared * c.inverse_cutoff_sq;
    const Real linear = c.steepness * r.value();
    const Real sextic = c.hardening * square(reach_2) * reach_2;
    const Real push = c.height * std::exp(-linear - sextic);
    const Real softened = reciprocal(r.squared + c.core_sq);
    const Real ratio_2 = c.cutoff_sq * softened;
    const Real pull = c.dispersion * square(ratio_2) * ratio_2;
    const Real correction = (Real{2.709} + 3 * c.core_sq) * softened;
    const Interaction<Real> full{
        push * (linear + 6 * sextic) * r.inverse_squared - pull * (6 + 8 * correction) * softened,
        push - pull * (1 + correction)};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
