#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// The screened repulsion of two nuclei, after Ziegler, Biersack and Littmark. From an inner cutoff
// on, a polynomial in (r - inner) / cutoff takes it to zero.
template <class Real>
struct Zbl {
  struct Coefficients {
    Real strength;  // the unscreened energy at the screening length
    Real screening_length, inverse_screening_length;
    Real constant, cubic, quartic;
  };

  Real inner, inverse_cutoff, cutoff_sq;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    constexpr Real shares[] = {0.02817, 0.28022, 0.50986, 0.18175};
    constexpr Real rates[] = {0.20162, 0.40290, 0.94229, 3.19980};
    const Real depth = r.value() * c.inverse_screening_length;
    Real screening = 0;
    Real decline = 0;
    for (int k = 0; k < 4; ++k) {
      const Real term = shares[k] * std::exp(-rates[k] * depth);
      screening += term;
      decline += rates[k] * term;
    }
    const Real bare = c.strength * (c.screening_length * r.inverse);
    const Real t = max(r.value() - inner, Real{0}) * inverse_cutoff;
    const Real switch_slope = square(t) * (3 * c.cubic + 4 * c.quartic * t) * inverse_cutoff;
    const Interaction<Real> full{
        bare * (screening + depth * decline) * r.inverse_squared - switch_slope * r.inverse,
        bare * screening + c.constant + square(t) * t * (c.cubic + c.quartic * t)};
    return full.only_if(r.squared < cutoff_sq);
  }
};

}  // namespace tessera
