#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// A exp((sigma - r) / rho) - C / r^6 + D / r^8. Buckingham's potential has no sigma and no D.
template <class Real>
struct Born {
  struct alignas(4 * sizeof(Real)) Coefficients {
    Real height, steepness, contact;
    Real dipole, quadrupole;  // the sizes of the last two terms at the cutoff
    Real cutoff_sq, offset;
  };

  static Coefficients coefficients(Real a, Real rho, Real sigma, Real c, Real d, Real cutoff_sq,
                                   Real offset) {
    const Real cutoff_6 = square(cutoff_sq) * cutoff_sq;
    return {a, 1 / rho, sigma, c / cutoff_6, d / (cutoff_6 * cutoff_sq), cutoff_sq, offset};
  }

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real repulsion = c.height * std::exp((c.contact - r.value()) * c.steepness);
    const Real ratio_2 = c.cutoff_sq * r.inverse_squared;
    const Real ratio_4 = square(ratio_2);
    // In this order a zero coefficient gives zero even where the whole power would overflow.
    const Real sixth = c.dipole * ratio_4 * ratio_2;
    const Real eighth = c.quadrupole * ratio_4 * ratio_4;
    const Interaction<Real> full{
        (repulsion * (c.steepness * r.value()) + 8 * eighth - 6 * sixth) * r.inverse_squared,
        repulsion - sixth + eighth - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
