#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

template <class Real>
struct Mie {
  struct alignas(2 * sizeof(Real)) Coefficients {
    Real strength, sigma, repulsive_power, attractive_power, cutoff_sq, offset;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real log_ratio = std::log(c.sigma * r.inverse);
    const Real push = c.strength * std::exp(c.repulsive_power * log_ratio);
    const Real pull = c.strength * std::exp(c.attractive_power * log_ratio);
    const Interaction<Real> full{
        (c.repulsive_power * push - c.attractive_power * pull) * r.inverse_squared,
        push - pull - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
