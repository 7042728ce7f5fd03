#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// Mie's potential for the exponents of the class2 and SPICA force fields, which need no pow().
template <class Real>
struct IntegerMie {
  struct alignas(4 * sizeof(Real)) Coefficients {
    Real repulsion, attraction;  // at sigma
    Real repulsive_power;        // 9 or 12
    Real attractive_power;       // 4, 5 or 6
    Real sigma, cutoff_sq, offset;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real ratio = c.sigma * r.inverse;
    const Real ratio_3 = square(ratio) * ratio;
    const Real ratio_6 = square(ratio_3);
    const Real push = c.repulsion * ratio_6 * (c.repulsive_power == 9 ? ratio_3 : ratio_6);
    const Real past_third = c.attractive_power == 4   ? ratio
                            : c.attractive_power == 5 ? square(ratio)
                                                      : ratio_3;
    const Real pull = c.attraction * ratio_3 * past_third;
    const Interaction<Real> full{
        (c.repulsive_power * push - c.attractive_power * pull) * r.inverse_squared,
        push - pull - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
