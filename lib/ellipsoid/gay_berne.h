#pragma once

#include <type_traits>

#include "lib/ellipsoid/pair_geometry.h"
#include "lib/ellipsoid/parameters.h"
#include "lib/runtime/tuning.h"

namespace tessera {

// The exponents in common use need no logarithm.
template <class Real>
TESSERA_DEVICE Real power(Real base, Real exponent) {
  if (exponent == 1) return base;
  if (exponent == 2) return square(base);
  if (exponent == Real{0.5}) return std::sqrt(base);
  if (exponent == Real{1.5}) return base * std::sqrt(base);
  if constexpr (std::is_same_v<Real, float>) {
    return std::exp2(exponent * std::log2(base));
  } else {
    return std::pow(base, exponent);
  }
}

// The Gay-Berne potential for biaxial ellipsoids: a shifted Lennard-Jones function of the gap,
// times eta, which depends on the orientations, and chi, which also depends on the direction.
template <class RealType>
struct GayBerne {
  using Real = RealType;
  // As many blocks of the pair kernel as fit without a spill.
  static constexpr int resident_blocks = std::is_same_v<Real, float> ? 7 : 4;
  static constexpr double dense_share = tuning::dense_gay_berne_share;

  struct alignas(16) Body {
    Tensor<Real> shape;  // with the squares of the half axes
    Tensor<Real> well;
  };

  Real gamma, upsilon, mu;

  static TESSERA_DEVICE Body body(const Frame<double>& axes, const ParticleType& type) {
    return {along(axes, type.shape * type.shape).template as<Real>(),
            along(axes, type.well).template as<Real>()};
  }

  TESSERA_DEVICE PairEnergy<Real> of_ellipsoids(const Body& first, const Body& second, Vec3<Real> r,
                                                const FormCoefficients<Real>& c) const {
    return energy(first, first.shape + second.shape, first.well + second.well, r, c);
  }

  TESSERA_DEVICE PairEnergy<Real> with_sphere(const Body& first, Vec3<Real> r,
                                              const FormCoefficients<Real>& c) const {
    return energy(first, plus_diagonal(first.shape, c.sphere_radius_sq),
                  plus_diagonal(first.well, c.sphere_well), r, c);
  }

  TESSERA_DEVICE PairEnergy<Real> energy(const Body& first, const Tensor<Real>& shapes,
                                         const Tensor<Real>& wells, Vec3<Real> r,
                                         const FormCoefficients<Real>& c) const {
    const Separation<Real> separation(r);
    const Inverse<Real> g(shapes);
    const Inverse<Real> b(wells);
    const Gap<Real> gap(separation, g, first.shape);
    const WellDepth<Real> depth(separation, b, first.well);

    const Real inverse_determinant = reciprocal(g.determinant);
    const Real eta = power(c.eta_numerator * inverse_determinant, upsilon);
    const Real chi = power(depth.value, mu);
    const Real inverse_shifted = reciprocal(gap.width + gamma * c.sigma);
    const Real ratio_sq = square(c.sigma * inverse_shifted);
    const Real sixth = ratio_sq * square(ratio_sq);
    const Real strength = 4 * c.epsilon * eta * sixth;
    const Real value = strength * (sixth - 1) * chi;

    const Real by_gap = strength * chi * (6 - 12 * sixth) * inverse_shifted;
    const Real by_depth = value * mu * reciprocal(depth.value);
    const Vec3<Real> turn_by_eta =
        twist(first.shape, g.cofactors) * (-2 * upsilon * value * inverse_determinant);
    return {
        value,
        gap.gradient * by_gap + Gradient<Real>{depth.gradient.by_r * by_depth,
                                               depth.gradient.by_rotation * by_depth + turn_by_eta},
        g.determinant == 0 || b.determinant == 0};
  }
};

}  // namespace tessera
