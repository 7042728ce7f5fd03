#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

template <class Real>
struct LennardJones {
  struct alignas(4 * sizeof(Real)) Coefficients {
    Real four_epsilon;
    Real sigma_sq;
    Real cutoff_sq;
    Real offset;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real ratio_2 = c.sigma_sq * r.inverse_squared;
    const Real ratio_6 = ratio_2 * ratio_2 * ratio_2;
    const Real attraction = c.four_epsilon * ratio_6;
    const Interaction<Real> full{attraction * (12 * ratio_6 - 6) * r.inverse_squared,
                                 attraction * (ratio_6 - 1) - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
