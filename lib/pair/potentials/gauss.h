#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

template <class Real>
struct Gauss {
  struct alignas(4 * sizeof(Real)) Coefficients {
    Real depth, narrowness, cutoff_sq, offset;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real well = -c.depth * std::exp(-c.narrowness * r.squared);
    const Interaction<Real> full{2 * c.narrowness * well, well - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
