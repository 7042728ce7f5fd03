#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// lj/expand: Lennard-Jones in the distance from a hard core.
template <class Real>
struct ExpandedLennardJones {
  struct Coefficients {
    Real four_epsilon, sigma, core, cutoff_sq, offset;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real inverse_gap = reciprocal(r.value() - c.core);
    const Real ratio_2 = square(c.sigma * inverse_gap);
    const Real ratio_6 = square(ratio_2) * ratio_2;
    const Real attraction = c.four_epsilon * ratio_6;
    const Interaction<Real> full{attraction * (12 * ratio_6 - 6) * inverse_gap * r.inverse,
                                 attraction * (ratio_6 - 1) - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
