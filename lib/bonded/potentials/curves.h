// Energies of one variable that several evaluators share.
#pragma once

#include "lib/runtime/vec.h"

namespace tessera {

template <class Real>
struct CurvePoint {
  Real energy;
  Real slope;
};

// A polynomial in the distance from `centre`.
template <class Real>
struct Parabola {
  Real centre;
  Real constant, linear, quadratic;

  // From the amplitudes of 1, cos(x) and cos(2 x), as a function of cos(x).
  static Parabola of_harmonics(Real zeroth, Real first, Real second) {
    return {0, zeroth - second, first, 2 * second};
  }

  TESSERA_DEVICE CurvePoint<Real> operator()(Real x) const {
    const Real d = x - centre;
    return {constant + d * (linear + d * quadratic), linear + 2 * d * quadratic};
  }
};

template <class Real>
struct QuarticWell {
  Real centre;
  Real quadratic, cubic, quartic;

  TESSERA_DEVICE CurvePoint<Real> operator()(Real x) const {
    const Real d = x - centre;
    return {d * d * (quadratic + d * (cubic + d * quartic)),
            d * (2 * quadratic + d * (3 * cubic + 4 * d * quartic))};
  }
};

// cos(n x) and sin(n x), for n counting up.
template <class Real>
struct Phase {
  Real cosine, sine;

  TESSERA_DEVICE void advance(Real cosine_of_x, Real sine_of_x) {
    *this = {cosine * cosine_of_x - sine * sine_of_x, cosine * sine_of_x + sine * cosine_of_x};
  }
};

// The same from cos(x) alone: cos(n x) is the Chebyshev polynomial T_n, and its slope is n U_(n-1).
template <class Real>
struct Chebyshev {
  Real t = 1;
  Real u = 0;

  TESSERA_DEVICE void advance(Real c) { *this = {c * t - (1 - c * c) * u, c * u + t}; }
};

}  // namespace tessera
