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

// k (cos x - cos x0)^2 / sin^2 x, as a function of cos(x).
template <class Real>
struct RestrictedWell {
  Real stiffness;
  Real rest_cosine;

  TESSERA_DEVICE CurvePoint<Real> operator()(Real cosine) const {
    const Real inverse_sine_sq = 1 / (1 - square(cosine));
    const Real ratio = stiffness * (cosine - rest_cosine) * inverse_sine_sq;
    return {ratio * (cosine - rest_cosine),
            2 * ratio * (1 - cosine * rest_cosine) * inverse_sine_sq};
  }
};

// The well of the cosine/shift/exp styles, as a function of the cosine of the angle from its axis.
template <class Real>
struct ShiftedCosineWell {
  Real axis_cosine, axis_sine;
  Parabola<Real> parabola;
  Real amplitude, rate;  // of an exponential that is added

  // -depth (exp(a z) - 1) / (exp(a) - 1), with z = (1 + cos(x - x0)) / 2. A small a is taken to
  // first order, as on the CPU. A negative one turns the axis round, so that nothing overflows.
  static ShiftedCosineWell of(Real depth, Real rest_cosine, Real rest_sine, Real a) {
    if (std::fabs(a) < 0.001)
      return {rest_cosine, rest_sine, {1, -depth, -depth * (2 + a) / 4, -depth * a / 8}, 0, 0};
    if (a > 0) return {rest_cosine, rest_sine, {1, -depth, 0, 0}, depth / std::expm1(-a), a / 2};
    return {-rest_cosine, -rest_sine, {}, -depth / std::expm1(a), -a / 2};
  }

  // The slope is by the angle.
  TESSERA_DEVICE CurvePoint<Real> operator()(Real cosine, Real sine) const {
    const Real along = cosine * axis_cosine + sine * axis_sine;
    CurvePoint<Real> point = parabola(along);
    if (amplitude != 0) {
      point.energy += amplitude * std::expm1(rate * (along - 1));
      point.slope += amplitude * rate * std::exp(rate * (along - 1));
    }
    return {point.energy, point.slope * (cosine * axis_sine - sine * axis_cosine)};
  }
};

// -kT times the logarithm of a sum of Gaussians. They are taken relative to the largest, so the sum
// cannot underflow.
template <class Real>
struct GaussianMixture {
  struct Peak {
    Real centre;
    Real inverse_width;
    Real log_height;

    static Peak of(Real centre, Real width, Real area) {
      return {centre, 1 / width, std::log(area / (width * std::sqrt(pi / 2)))};
    }
  };
  Real thermal_energy;
  Real peak_count;

  TESSERA_DEVICE CurvePoint<Real> operator()(Real x, const Peak* peaks) const {
    Real largest = 0;
    Real sum = 0;
    Real slope = 0;
    for (int k = 0; k < static_cast<int>(peak_count); ++k) {
      const Peak peak = load(peaks + k);
      const Real widths = (x - peak.centre) * peak.inverse_width;
      const Real exponent = peak.log_height - 2 * square(widths);
      const bool leads = k == 0 || exponent > largest;
      const Real lesser = std::exp(-std::fabs(exponent - largest));
      const Real old_weight = leads ? lesser : 1;
      const Real weight = leads ? 1 : lesser;
      sum = sum * old_weight + weight;
      slope = slope * old_weight + weight * 4 * widths * peak.inverse_width;
      if (leads) largest = exponent;
    }
    return {-thermal_energy * (largest + std::log(sum)), thermal_energy * slope / sum};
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
