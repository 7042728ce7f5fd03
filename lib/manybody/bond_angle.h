// The triplet term of Stillinger-Weber and Vashishta: a decay for each of two bonds, times a
// penalty on the angle between them.
#pragma once

#include "lib/pair/sloped.h"

namespace tessera {

// exp(length / (r - pole))
template <class Real>
struct alignas(16) BondDecay {
  Real length;
  Real pole;
  Real cutoff;  // no more than the pole
  Real unused;

  TESSERA_DEVICE Sloped<Real> at(Real r) const {
    if (r >= cutoff) return {};
    const Real inverse_gap = reciprocal(r - pole);
    const Real exponent = length * inverse_gap;
    const Real value = std::exp(exponent);
    return {value, -value * exponent * inverse_gap};
  }
};

// strength * x^2 / (1 + saturation * x^2), where x is the cosine's distance from its best value
template <class Real>
struct alignas(16) AnglePenalty {
  Real strength;
  Real best_cosine;
  Real saturation;
  Real unused;

  TESSERA_DEVICE Sloped<Real> at(Real cosine) const {
    const Real x = cosine - best_cosine;
    const Real damping = reciprocal(1 + saturation * x * x);
    const Real common = strength * x * damping;
    return {common * x, 2 * common * damping};
  }
};

}  // namespace tessera
