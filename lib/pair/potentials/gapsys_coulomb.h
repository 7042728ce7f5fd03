#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// The soft core of Gapsys et al.: inside a radius that grows with the charges, the force goes on as
// a straight line.
template <class Real>
struct GapsysCoulomb {
  struct alignas(2 * sizeof(Real)) Coefficients {
    Real cutoff_sq;
    Real neutral_radius;
  };

  Real growth;  // of the radius, per charge product

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    const Real radius = c.neutral_radius * (1 + growth * std::fabs(charge_product));
    const bool soft = r.squared < square(radius);
    const Real inverse = soft ? reciprocal(radius) : r.inverse;
    const Real ratio = soft ? r.value() * inverse : 1;
    const Real bare = weight * charge_product * inverse;
    const Interaction<Real> full{bare * (3 - 2 * ratio) * inverse * r.inverse,
                                 bare * (3 + ratio * (ratio - 3))};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
