#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// A (1 + cos(pi r / cutoff)). It is used to push apart atoms that may lie on top of each other.
template <class Real>
struct Soft {
  struct alignas(4 * sizeof(Real)) Coefficients {
    Real height, wave_number, cutoff_sq;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const bool apart = r.squared > 0;
    const Real phase = apart ? c.wave_number * r.value() : 0;
    const Interaction<Real> full{apart ? c.height * std::sin(phase) * c.wave_number * r.inverse : 0,
                                 c.height * (1 + std::cos(phase))};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
