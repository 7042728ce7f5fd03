#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

template <class Real>
struct Morse {
  struct Coefficients {
    Real depth, steepness, minimum, cutoff_sq, offset;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real decay = std::exp(-c.steepness * (r.value() - c.minimum));
    const Interaction<Real> full{2 * c.depth * c.steepness * decay * (decay - 1) * r.inverse,
                                 c.depth * decay * (decay - 2) - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
