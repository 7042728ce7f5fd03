#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// morse/soft: Morse's potential plus the cube of its exponential, which flattens the core.
template <class Real>
struct SoftCoreMorse {
  struct Coefficients {
    Real depth, core, steepness, minimum, cutoff_sq;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const bool apart = r.squared > 0;
    const Real decay = std::exp(-c.steepness * ((apart ? r.value() : 0) - c.minimum));
    const Real softening = c.core * square(decay);
    const Real force = c.steepness * decay * (2 * c.depth * (decay - 1) + 3 * softening);
    const Interaction<Real> full{apart ? force * r.inverse : 0,
                                 decay * (c.depth * (decay - 2) + softening)};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
