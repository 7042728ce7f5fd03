// The two ways to get Born radii. Each integrates a power of the distance from an atom over the
// part of another atom's scaled sphere that lies outside the first one's radius, and maps the sum
// of those integrals to a radius. Beyond apart_from() the integral has the cheaper form apart(),
// which leaves out a factor of the scaled radius cubed.
#pragma once

#include <limits>

#include "lib/pair/evaluator.h"
#include "lib/solvent/generalized_born.h"

namespace tessera {

template <class Real>
struct Descreening {
  Real integral;
  Real slope_over_r;
};

struct BornRadius {
  double value;
  double growth;  // the derivative of its logarithm by the sum of the integrals
};

// The shells around an atom that another's sphere cuts. Those further in lie wholly inside that
// sphere if it engulfs the atom, and wholly outside otherwise.
template <class Real>
struct CutShells {
  Real inner, outer;
  Real per_inner, per_outer;
  bool engulfed;

  TESSERA_DEVICE CutShells(Real r, Real radius, Real scaled)
      : inner(max(radius, std::fabs(r - scaled))),
        outer(max(inner, r + scaled)),
        per_inner(reciprocal(inner)),
        per_outer(reciprocal(outer)),
        engulfed(scaled - r > radius) {}

  // These are exactly zero if there are no such shells, also where products are fused.
  TESSERA_DEVICE Real first_powers() const { return per_inner - per_outer; }
  TESSERA_DEVICE Real second_powers() const { return first_powers() * (per_inner + per_outer); }
  TESSERA_DEVICE Real fourth_powers() const {
    return second_powers() * (square(per_inner) + square(per_outer));
  }
};

// Onufriev, Bashford and Case (2004), model II, with the ACE surface term.
struct Obc {
  static constexpr int nonpolar_power = 6;

  // For a fully exposed atom, whose Born radius is its radius.
  static TESSERA_DEVICE double nonpolar_energy(double radius, double /*gamma*/,
                                               const BornParameters& parameters) {
    return 4 * pi * parameters.tension * square(radius + parameters.probe_radius);
  }

  // The polynomials below hold from two scaled radii on, and only to a float's digits.
  template <class Real>
  static double apart_from(double radius, double scaled) {
    return std::is_same_v<Real, float> ? max(radius + scaled, 2 * scaled)
                                       : std::numeric_limits<double>::infinity();
  }

  // The closed form would cancel to a few digits here, and needs a logarithm.
  template <class Real>
  static TESSERA_DEVICE Descreening<Real> apart(Real r_squared, Real scaled_sq) {
    const Real per_r_sq = reciprocal(r_squared);
    const Real x = scaled_sq * per_r_sq;
    // These interpolate the sums over k of k / (2k + 1) x^(k - 1), and of 2k + 2 times that, at the
    // Chebyshev points of 0 to 1/4. They are good to 4e-7 and 2e-6.
    const Real series =
        0.333333205F +
        x * (0.400036944F +
             x * (0.426878518F + x * (0.472266959F + x * (0.25478209F + x * 1.07023925F))));
    const Real slope_series =
        1.33333103F +
        x * (2.40066F +
             x * (3.39839023F + x * (4.93835079F + x * (1.93703214F + x * 16.9912247F))));
    return {square(per_r_sq) * series, -square(per_r_sq) * per_r_sq * slope_series};
  }

  template <class Real>
  static TESSERA_DEVICE Descreening<Real> anywhere(Distance<Real> r, Real radius, Real scaled) {
    const CutShells<Real> shells(r.value(), radius, scaled);
    const Real logarithm = std::log(1 + (shells.outer - shells.inner) * shells.per_inner);
    const Real half_squares = shells.second_powers() / 2;
    const Real core = shells.engulfed ? reciprocal(radius) - shells.per_inner : 0;
    const Real quarter = r.inverse / 4;
    return {
        core + shells.first_powers() / 2 -
            quarter * ((r.squared - square(scaled)) * half_squares + logarithm),
        quarter * r.inverse_squared * (logarithm - (r.squared + square(scaled)) * half_squares)};
  }

  static TESSERA_DEVICE BornRadius born_radius(double sum, double radius,
                                               const BornParameters& parameters) {
    constexpr double alpha = 1, beta = 0.8, gamma = 4.85;
    const double psi = sum * radius;
    const double burial = std::tanh(psi * (alpha - psi * (beta - psi * gamma)));
    const double whole = radius + parameters.radius_offset;
    const double ratio = radius / (whole - burial * radius);
    return {whole * ratio,
            ratio * radius * (1 - square(burial)) * (alpha - psi * (2 * beta - 3 * gamma * psi))};
  }
};

// GB/VI (Labute 2008), with its cavity term.
struct VolumeIntegral {
  static constexpr int nonpolar_power = 3;

  static TESSERA_DEVICE double nonpolar_energy(double /*radius*/, double gamma,
                                               const BornParameters& parameters) {
    return -parameters.screening * gamma;
  }

  template <class Real>
  static double apart_from(double radius, double scaled) {
    return radius + scaled;
  }

  template <class Real>
  static TESSERA_DEVICE Descreening<Real> apart(Real r_squared, Real scaled_sq) {
    const Real per_gap = reciprocal(r_squared - scaled_sq);
    const Real integral = square(per_gap) * per_gap;
    return {integral, -6 * integral * per_gap};
  }

  template <class Real>
  static TESSERA_DEVICE Descreening<Real> anywhere(Distance<Real> r, Real radius, Real scaled) {
    const CutShells<Real> shells(r.value(), radius, scaled);
    const auto cube = [](Real x) { return x * x * x; };
    const Real third_powers = shells.first_powers() * (square(shells.per_inner + shells.per_outer) -
                                                       shells.per_inner * shells.per_outer);
    const Real half_fourths = shells.fourth_powers() / 2;
    const Real core = shells.engulfed ? cube(reciprocal(radius)) - cube(shells.per_inner) : 0;
    const Real factor = Real{0.375} * r.inverse;
    return {core + third_powers / 2 -
                factor * (shells.second_powers() + (r.squared - square(scaled)) * half_fourths),
            factor * r.inverse_squared *
                (shells.second_powers() - (r.squared + square(scaled)) * half_fourths)};
  }

  // Overlapping spheres may add up to more than all space, so the radius has a limit.
  static TESSERA_DEVICE BornRadius born_radius(double sum, double radius,
                                               const BornParameters& parameters) {
    const double limit = max(parameters.largest_born_radius, radius);
    const double rest = 1 / (square(radius) * radius) - sum;
    if (rest * square(limit) * limit < 1) return {limit, 0};
    return {1 / std::cbrt(rest), 1 / (3 * rest)};
  }
};

}  // namespace tessera
