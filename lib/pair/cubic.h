#pragma once

#include "lib/pair/sloped.h"

namespace tessera {

// One interval of a spline, as a polynomial of the fraction of the interval.
template <class Real>
struct alignas(16) Cubic {
  Real third, second, first, constant;

  TESSERA_HOST_DEVICE Sloped<Real> at(Real t) const {
    return {((third * t + second) * t + first) * t + constant,
            (3 * third * t + 2 * second) * t + first};
  }
};

}  // namespace tessera
