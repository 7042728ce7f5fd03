#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// CHARMM's switching function: a smooth step in r^2, from 1 at the inner cutoff to 0 at the outer.
template <class Real>
struct CharmmSwitch {
  Real inverse_width;
  Real start;

  static CharmmSwitch between(Real inner, Real outer) {
    const Real width = outer * outer - inner * inner;
    return {1 / width, inner * inner / width};
  }

  TESSERA_DEVICE Real progress(Real r_squared) const {
    return saturate(r_squared * inverse_width - start);
  }
  static TESSERA_DEVICE Real value(Real progress) {
    return square(1 - progress) * (1 + 2 * progress);
  }
};

}  // namespace tessera
