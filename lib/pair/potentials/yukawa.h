#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

template <class Real>
struct Yukawa {
  struct alignas(4 * sizeof(Real)) Coefficients {
    Real strength;  // the unscreened energy at the cutoff
    Real cutoff, cutoff_sq, offset;
  };

  Real inverse_screening_length;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real depth = inverse_screening_length * r.value();
    const Real energy = c.strength * (c.cutoff * r.inverse) * std::exp(-depth);
    const Interaction<Real> full{energy * (1 + depth) * r.inverse_squared, energy - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
