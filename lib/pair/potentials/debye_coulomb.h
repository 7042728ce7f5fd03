#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

template <class Real>
struct DebyeCoulomb {
  struct alignas(2 * sizeof(Real)) Coefficients {
    Real cutoff_sq, scale;
  };

  Real inverse_screening_length;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    const Real depth = inverse_screening_length * r.value();
    const Real energy = weight * c.scale * charge_product * r.inverse * std::exp(-depth);
    const Interaction<Real> full{energy * (1 + depth) * r.inverse_squared, energy};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
