// An evaluator is the formula of a pair style, as a struct template on the real type. Its members
// are the global settings, its Coefficients belong to one type pair, and both hold only Reals.
//
//   van der Waals:  Interaction<Real> operator()(Distance<Real>, const Coefficients&) const
//   Coulomb:        Interaction<Real> operator()(Distance<Real>, const Coefficients&,
//                                                Real charge_product, Real special_weight) const
//
// It must give exactly zero beyond its cutoff. It keeps lengths as ratios (sigma / r, not
// sigma^12), so that float holds them in every unit system.
#pragma once

#include "lib/runtime/intrinsics.h"

namespace tessera {

template <class Real>
struct Distance {
  Real squared;
  Real inverse;
  Real inverse_squared;

  static TESSERA_DEVICE Distance from_squared(Real squared) {
    const Real inverse = inverse_sqrt(squared);
    return {squared, inverse, inverse * inverse};
  }
  // NaN at zero distance.
  TESSERA_DEVICE Real value() const { return squared * inverse; }
};

template <class Real>
struct Interaction {
  Real force_over_r;  // positive repels
  Real energy;

  TESSERA_DEVICE Interaction operator*(Real factor) const {
    return {force_over_r * factor, energy * factor};
  }
  TESSERA_DEVICE Interaction only_if(bool condition) const {
    return {condition ? force_over_r : Real{0}, condition ? energy : Real{0}};
  }
};

struct NoCoefficients {};

// The evaluator for the part, van der Waals or Coulomb, that a style does not have.
template <class Real>
struct None {
  using Coefficients = NoCoefficients;
};

}  // namespace tessera
