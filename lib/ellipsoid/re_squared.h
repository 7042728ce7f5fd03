#pragma once

#include "lib/ellipsoid/pair_geometry.h"
#include "lib/ellipsoid/parameters.h"

namespace tessera {

// The RE-squared potential: Lennard-Jones matter integrated over two ellipsoids, or over one beside
// a point. Its attractive and its repulsive part each have the form
//   (1 + a eta chi sigma / h)  times the product over all half axes s of  s / (s + h / k).
template <class RealType>
struct ReSquared {
  using Real = RealType;
  // As many blocks of the pair kernel as fit without a spill.
  static constexpr int resident_blocks = std::is_same_v<Real, float> ? 4 : 2;
  static constexpr double dense_share = 1;

  // The matrices beside a sphere depend on the pair's sigma, so a body keeps its axes instead.
  struct alignas(16) Body {
    Frame<Real> axes;
    Vec3<Real> shape;
    Vec3<Real> well;
    Real volume;  // the product of the half axes
  };

  static TESSERA_DEVICE Body body(const Frame<double>& axes, const ParticleType& type) {
    return {{axes.x.as<Real>(), axes.y.as<Real>(), axes.z.as<Real>()},
            type.shape.as<Real>(),
            type.well.as<Real>(),
            static_cast<Real>(type.shape.x * type.shape.y * type.shape.z)};
  }

  // One particle's share of the product, and minus the derivative of its logarithm by h.
  struct Falloff {
    Real value, decay;

    TESSERA_DEVICE Falloff(Vec3<Real> shape, Real volume, Real k, Real h) {
      const Vec3<Real> s = shape * k + Vec3<Real>{h, h, h};
      const Real inverse = reciprocal(s.x * s.y * s.z);
      value = k * k * k * volume * inverse;
      decay = (s.x * s.y + (s.x + s.y) * s.z) * inverse;
    }
  };

  struct Radial {
    Real value;
    Real by_gap;
    Real by_strength;
  };

  // `strength` is eta chi.
  static TESSERA_DEVICE Radial radial(const Body& first, Vec3<Real> shape, Real volume, Real h,
                                      Real strength, const FormCoefficients<Real>& c) {
    const Real inverse_h = reciprocal(h);
    const Real ratio = c.sigma * inverse_h;
    const auto part = [&](Real amplitude, Real a, Real k, Real amplitude_decay) -> Radial {
      const Falloff own(first.shape, first.volume, k, h);
      const Falloff other(shape, volume, k, h);
      const Real bare = amplitude * own.value * other.value;
      const Real by_strength = bare * a * ratio;
      const Real value = bare + by_strength * strength;
      return {
          value,
          -value * (amplitude_decay + own.decay + other.decay) - by_strength * strength * inverse_h,
          by_strength};
    };
    constexpr auto cube_root_of_60 = static_cast<Real>(3.9148676411688635954);
    const Radial pull = part(c.epsilon * static_cast<Real>(-1.0 / 36), 3, 2, 0);
    const Radial push =
        part(c.epsilon * static_cast<Real>(1.0 / 2025) * square(ratio * square(ratio)),
             static_cast<Real>(45.0 / 56), cube_root_of_60, 6 * inverse_h);
    return {pull.value + push.value, pull.by_gap + push.by_gap,
            pull.by_strength + push.by_strength};
  }

  // A particle's radius towards the other is 1 / sqrt(z).
  struct Reach {
    Vec3<Real> normal;  // G^-1 r / r^2
    Real z, radius;

    TESSERA_DEVICE Reach(const Body& body, const Separation<Real>& s) {
      const Vec3<Real> sq = body.shape * body.shape;
      const Vec3<Real> cofactors{sq.y * sq.z, sq.x * sq.z, sq.x * sq.y};
      normal = body.axes.to_lab(body.axes.to_body(s.r) * cofactors) *
               square(s.inverse_length * reciprocal(body.volume));
      z = dot(s.r, normal);
      radius = inverse_sqrt(z);
    }
  };

  // The Derjaguin factor, from the curvatures of the two surfaces.
  struct Eta {
    Real value;
    Gradient<Real> log_gradient;

    TESSERA_DEVICE Eta(const Body& first, const Body& second, const Tensor<Real>& g1,
                       const Tensor<Real>& g2, const Separation<Real>& s) {
      const Reach one(first, s);
      const Reach two(second, s);
      const Inverse<Real> h(g1 * (one.z * one.radius) + g2 * (two.z * two.radius));
      const Real inverse_determinant = reciprocal(h.determinant);
      const Real lambda = first.volume * one.z + second.volume * two.z;
      const Real radii = one.radius + two.radius;
      value = lambda * std::sqrt(radii * inverse_determinant);

      const auto twice_by_z = [&](Real volume, const Tensor<Real>& g, Real radius) {
        return 2 * volume * reciprocal(lambda) -
               radius / 2 *
                   (trace_of_product(g, h.cofactors) * inverse_determinant +
                    square(radius) * reciprocal(radii));
      };
      const Real by_one = twice_by_z(first.volume, g1, one.radius);
      const Real by_two = twice_by_z(second.volume, g2, two.radius);
      log_gradient = {one.normal * by_one + two.normal * by_two -
                          s.r * ((by_one * one.z + by_two * two.z) * square(s.inverse_length)),
                      cross(one.normal, s.r) * by_one -
                          twist(g1, h.cofactors) * (one.z * one.radius * inverse_determinant)};
    }
  };

  TESSERA_DEVICE PairEnergy<Real> of_ellipsoids(const Body& first, const Body& second, Vec3<Real> r,
                                                const FormCoefficients<Real>& c) const {
    const Separation<Real> separation(r);
    const Tensor<Real> own_well = along(first.axes, first.well);
    const Inverse<Real> b(own_well + along(second.axes, second.well));
    const WellDepth<Real> chi(separation, b, own_well);
    const Tensor<Real> g1 = along(first.axes, first.shape * first.shape);
    const Tensor<Real> g2 = along(second.axes, second.shape * second.shape);
    const Inverse<Real> g(g1 + g2);
    const Gap<Real> gap(separation, g, g1);
    const Eta eta(first, second, g1, g2, separation);

    const Radial u =
        radial(first, second.shape, second.volume, gap.width, eta.value * chi.value, c);
    return {u.value,
            gap.gradient * u.by_gap +
                (chi.gradient + eta.log_gradient * chi.value) * (u.by_strength * eta.value),
            g.determinant == 0 || b.determinant == 0};
  }

  TESSERA_DEVICE PairEnergy<Real> with_sphere(const Body& first, Vec3<Real> r,
                                              const FormCoefficients<Real>& c) const {
    const Separation<Real> separation(r);
    const Tensor<Real> own_well = along(first.axes, first.well);
    const Inverse<Real> b(plus_diagonal(own_well, Real{1}));
    const WellDepth<Real> chi(separation, b, own_well);
    const Vec3<Real> grown = first.shape + Vec3<Real>{c.sigma, c.sigma, c.sigma} * Real{0.5};
    const Tensor<Real> own_shape = along(first.axes, grown * grown * Real{0.5});
    const Inverse<Real> g(own_shape);
    const Gap<Real> gap(separation, g, own_shape);

    // The sphere counts as a point that holds a volume of sigma^3.
    const Real volume = static_cast<Real>(3 / (4 * pi)) * c.sigma * square(c.sigma);
    const Radial u = radial(first, {}, volume, gap.width, chi.value, c);
    return {u.value, gap.gradient * u.by_gap + chi.gradient * u.by_strength,
            g.determinant == 0 || b.determinant == 0};
  }
};

}  // namespace tessera
