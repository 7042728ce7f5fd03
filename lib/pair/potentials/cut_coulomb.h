#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

template <class Real>
struct CutCoulomb {
  struct alignas(2 * sizeof(Real)) Coefficients {
    Real cutoff_sq;
    Real scale;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    const Real energy = weight * c.scale * charge_product * r.inverse;
    return Interaction<Real>{energy * r.inverse_squared, energy}.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
