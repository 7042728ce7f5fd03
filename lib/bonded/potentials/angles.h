#pragma once

#include "bonded/evaluator.h"

namespace tessera {

template <class Real>
struct HarmonicAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Real stiffness;
  Real rest_angle;

  // Cross products keep their digits near a straight angle, where acos would not.
  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    constexpr Real least_sine = 0.001;  // the CPU's
    const Real first_inverse = inverse_sqrt(norm_sq(at[1]));
    const Real last_inverse = inverse_sqrt(norm_sq(at[2] - at[1]));
    const Vec3<Real> first = at[1] * -first_inverse;
    const Vec3<Real> last = (at[2] - at[1]) * last_inverse;
    const Vec3<Real> normal = cross(first, last);
    const Real sine = std::sqrt(norm_sq(normal));
    const Real bend = std::atan2(sine, dot(first, last)) - rest_angle;
    const Real torque = -2 * stiffness * bend / max(sine, least_sine);
    const Vec3<Real> on_first = cross(first, normal) * (torque * first_inverse);
    const Vec3<Real> on_last = cross(normal, last) * (torque * last_inverse);
    return {{on_first, -(on_first + on_last), on_last}, stiffness * square(bend)};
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
    const Vec3<Real> pull = at[2] * (distance > 0 ? 2 * spring_stiffness * stretch / distance : 0);
    result.force[0] += pull;
    result.force[2] -= pull;
    result.energy += spring_stiffness * square(stretch);
    return result;
  }
};

}  // namespace tessera
