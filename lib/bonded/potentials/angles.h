#pragma once

#include "lib/bonded/potentials/angle_geometry.h"
#include "lib/bonded/potentials/curves.h"

namespace tessera {

template <class Real>
struct HarmonicAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Real stiffness;
  Real rest_angle;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    const Real excess = corner.bend.angle() - rest_angle;
    return corner.forces_by_angle(stiffness * square(excess), 2 * stiffness * excess);
  }
};

// A harmonic angle, and a Urey-Bradley spring between its ends.
template <class Real>
struct CharmmAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  HarmonicAngle<Real> angle;
  Real spring_stiffness;
  Real spring_length;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3], const Group& group) const {
    Bonded<Real, 3> result = angle(at, group);
    const Real distance = std::sqrt(norm_sq(at[2]));
    const Real stretch = distance - spring_length;
    result.pull(2, 0, at[2] * (distance > 0 ? 2 * spring_stiffness * stretch / distance : 0));
    result.energy += spring_stiffness * square(stretch);
    return result;
  }
};

// A parabola in the cosine: angle styles cosine, cosine/squared and fourier.
template <class Real>
struct alignas(4 * sizeof(Real)) CosineAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Parabola<Real> curve;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    const CurvePoint<Real> point = curve(corner.bend.cosine());
    return corner.forces(point.energy, point.slope);
  }
};

// constant + amplitude cos(n theta)
template <class Real>
struct PeriodicAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Real constant;
  Real amplitude;
  Real multiplicity;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    Chebyshev<Real> wave;
    for (int n = 0; n < static_cast<int>(multiplicity); ++n) wave.advance(corner.bend.cosine());
    return corner.forces(constant + amplitude * wave.t, amplitude * multiplicity * wave.u);
  }
};

}  // namespace tessera
