#pragma once

#include "lib/bonded/evaluator.h"

namespace tessera {

// Angle style dipole: a well in the cosine of the angle between the first member's dipole and the
// line to the second. The third only shares in the per-atom tallies.
template <class Real>
struct DipoleAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Real stiffness;
  Real rest_cosine;

  struct Result : Bonded<Real, 3> {
    Vec3<Real> torque;
  };

  // `direction` is the dipole over its length.
  TESSERA_DEVICE Result operator()(const Vec3<Real> (&at)[3], Vec3<Real> direction) const {
    Result result{};
    if (norm_sq(at[1]) == 0) return result;
    const Real inverse = inverse_sqrt(norm_sq(at[1]));
    const Vec3<Real> line = at[1] * inverse;
    const Real excess = dot(line, direction) - rest_cosine;
    result.energy = stiffness * square(excess);
    result.torque = cross(line, direction) * (2 * stiffness * excess);
    result.pull(1, 0, cross(result.torque, line) * inverse);
    return result;
  }
};

template <class Real>
inline constexpr bool turns_dipole<DipoleAngle<Real>> = true;

}  // namespace tessera
