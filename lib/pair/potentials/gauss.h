#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// A Gaussian well at any distance.
template <class Real>
struct Gauss {
  struct Coefficients {
    Real depth, narrowness, centre, cutoff_sq, offset;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    // A well at zero is smooth there, and atoms may coincide.
    const Real from_centre = r.value() - c.centre;
    const Real squared = c.centre == 0 ? r.squared : square(from_centre);
    const Real well = -c.depth * std::exp(-c.narrowness * squared);
    const Interaction<Real> full{
        2 * c.narrowness * well * (c.centre == 0 ? 1 : from_centre * r.inverse), well - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
