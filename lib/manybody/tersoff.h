#pragma once

#include "lib/manybody/three_body.h"

namespace tessera {

// For |x| <= pi / 2. A series suffices in float, and has no slow path for large arguments.
TESSERA_DEVICE Sloped<double> sine(double x) { return {std::sin(x), std::cos(x)}; }
TESSERA_DEVICE Sloped<float> sine(float x) {
  float odd = 1;
  float even = 1;
  for (int n = 12; n > 0; n -= 2) {
    odd = 1 - odd * x * x * (1.0F / static_cast<float>(n * (n + 1)));
    even = 1 - even * x * x * (1.0F / static_cast<float>(n * (n - 1)));
  }
  return {x * odd, even};
}

// tersoff, tersoff/mod and tersoff/zbl, as settings of one potential. A bond's attraction is
// weakened by its order, a function of zeta, the sum of its triplet terms.
template <class Real>
struct Tersoff {
  static constexpr bool has_bond_order = true;
  static constexpr bool has_long_pairs = false;

  // Falls from 1 to 0 between its first two radii.
  struct alignas(16) Taper {
    Real inner, outer;
    Real middle, wave_number;
  };
  struct TwoBody {
    Taper taper;
    Real height, rate;
    // Inside the core's radius, the screened repulsion of the nuclei takes over.
    Real nuclear_strength, per_screening_length;
    Real core_radius, core_sharpness;
    Real unused[2];
  };
  // The order is (1 + (beta zeta)^power)^-root, which tends to (beta zeta)^-tail_power.
  struct Pair {
    TwoBody two_body;
    Real depth, rate;
    Real beta, power, root, tail_power;
    Real lone_order;  // at beta zeta = 0
    Real unused;
  };
  // With x the cosine's distance from its best value, the angular factor is
  // base + rise * x^2 / (width_sq + x^2) * (1 + bump * exp(-bump_rate * x^2)).
  struct Triplet {
    Taper taper;
    Real length_rate, length_power;  // the power is 1 or 3
    Real best_cosine, base, rise, width_sq, bump, bump_rate;
  };
  struct Attraction {
    Sloped<Real> energy;
    Real by_zeta;
  };

  Real shift;           // added to every distance
  Real third_harmonic;  // of the taper
  Real has_core;

  TESSERA_DEVICE Sloped<Real> taper(Real r, const Taper& c) const {
    if (r < c.inner) return {1, 0};
    const auto [sin, cos] = sine((r - c.middle) * c.wave_number);
    return {(1 - sin * (1 + 4 * third_harmonic * cos * cos)) / 2,
            -c.wave_number / 2 * cos * (1 + third_harmonic * (12 * cos * cos - 8))};
  }

  // 1 / (1 + exp(-x)), without overflow.
  static TESSERA_DEVICE Sloped<Real> logistic(Real x) {
    const Real small = std::exp(-std::fabs(x));
    const Real upper = reciprocal(1 + small);
    return {x > 0 ? upper : small * upper, small * upper * upper};
  }

  // The weight of the ZBL core if `side` is -1, and of the Tersoff terms if it is 1.
  static TESSERA_DEVICE Sloped<Real> blend(Real r, Real side, const TwoBody& c) {
    const Real rate = side * c.core_sharpness;
    const Sloped<Real> share = logistic(rate * (r - c.core_radius));
    return {share.value, share.slope * rate};
  }

  static TESSERA_DEVICE Sloped<Real> nuclear(Real r, const TwoBody& c) {
    const auto term = [&](double height, double rate) {
      return exponential(static_cast<Real>(height),
                         static_cast<Real>(rate) * c.per_screening_length, r);
    };
    const Real inverse = reciprocal(r);
    const Real bare = c.nuclear_strength * inverse;
    return Sloped<Real>{bare, -bare * inverse} * (term(0.1818, 3.2) + term(0.5099, 0.9423) +
                                                  term(0.2802, 0.4029) + term(0.02817, 0.2016));
  }

  TESSERA_DEVICE bool binds(Real distance, const Taper& c) const {
    return distance + shift < c.outer;
  }

  TESSERA_DEVICE Sloped<Real> two_body(Real distance, const TwoBody& c) const {
    if (!binds(distance, c.taper)) return {};
    const Real r = distance + shift;
    const Sloped<Real> repulsion = exponential(c.height, c.rate, r) * taper(r, c.taper);
    if (has_core == 0) return repulsion;
    return repulsion * blend(r, 1, c) + nuclear(r, c) * blend(r, -1, c);
  }

  // In logarithms, since a power of 23 is usual and would overflow a float.
  static TESSERA_DEVICE Sloped<Real> order(Real zeta, const Pair& c) {
    if (c.beta * zeta <= 0) return {c.lone_order, 0};
    const Real logarithm = std::log(c.beta * zeta);
    Real exponent = c.tail_power * logarithm;
    Real saturation = 1;
    if (c.power > 0) {
      const Real small = std::exp(-c.power * std::fabs(logarithm));
      exponent = (logarithm > 0 ? exponent : 0) + c.root * std::log1p(small);
      saturation = (logarithm > 0 ? 1 : small) * reciprocal(1 + small);
    }
    const Real value = std::exp(-exponent);
    return {value, -c.tail_power * value * saturation / zeta};
  }

  // Half of a bond's attraction; the other atom adds its own half. binds() must hold.
  TESSERA_DEVICE Attraction attraction(Real distance, Real zeta, const Pair& c) const {
    const Real r = distance + shift;
    Sloped<Real> bare = exponential(-c.depth / 2, c.rate, r) * taper(r, c.two_body.taper);
    if (has_core != 0) bare = bare * blend(r, 1, c.two_body);
    const Sloped<Real> weakening = order(zeta, c);
    return {bare * weakening.value, bare.value * weakening.slope};
  }

  static TESSERA_DEVICE Sloped<Real> angular(Real cosine, const Triplet& c) {
    const Real x = cosine - c.best_cosine;
    const Real inverse = reciprocal(c.width_sq + x * x);
    const Real common = c.rise * inverse * x;
    Sloped<Real> rise{common * x, 2 * common * (c.width_sq * inverse)};
    if (c.bump != 0) {
      const Real bump = c.bump * std::exp(-c.bump_rate * x * x);
      rise = rise * Sloped<Real>{1 + bump, -2 * c.bump_rate * x * bump};
    }
    return {c.base + rise.value, rise.slope};
  }

  // The factor for the difference of two bond lengths, clamped as on the CPU.
  static TESSERA_DEVICE Sloped<Real> imbalance(Real difference, const Triplet& c) {
    constexpr auto limit = static_cast<Real>(69.0776);
    const Real x = c.length_rate * difference;
    const Real factor = c.length_power == 3 ? x * x : 1;
    const Real exponent = x * factor;
    const Real value =
        exponent > limit ? static_cast<Real>(1e30) : (exponent < -limit ? 0 : std::exp(exponent));
    return {value, value * c.length_power * c.length_rate * factor};
  }

  // What the second bond adds to the zeta of the first.
  TESSERA_DEVICE TripletTerm<Real> triplet(Real first, Real second, Real cosine,
                                           const Triplet& c) const {
    if (!binds(second, c.taper)) return {};
    const Sloped<Real> reach = taper(second + shift, c.taper);
    const Sloped<Real> angle = angular(cosine, c);
    const Sloped<Real> lengths = imbalance(first - second, c);
    const Real by_first = reach.value * angle.value * lengths.slope;
    return {reach.value * angle.value * lengths.value, by_first,
            reach.slope * angle.value * lengths.value - by_first,
            reach.value * angle.slope * lengths.value};
  }
};

}  // namespace tessera
