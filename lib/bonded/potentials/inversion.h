#pragma once

#include "lib/bonded/potentials/angle_geometry.h"
#include "lib/bonded/potentials/curves.h"

namespace tessera {

// A parabola in the cosine of the angle between the link 0-3 and the plane 0-1-2: improper styles
// umbrella and fourier. That is mostly near 1, where a float leaves few digits in the energy.
template <class Real>
struct Inversion {
  static constexpr int members = 4;
  static constexpr bool needs_double = true;
  Parabola<Real> curve;
  Real all_links;  // 1 to sum over all three links, and else 0

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    Bonded<Real, 4> result{};
    add(at, 1, 2, 3, result);
    if (all_links == 0) return result;
    add(at, 3, 1, 2, result);
    add(at, 2, 3, 1, result);
    return result;
  }

 private:
  TESSERA_DEVICE void add(const Vec3<Real> (&at)[4], int first, int second, int lifted,
                          Bonded<Real, 4>& result) const {
    constexpr Real least = 0.001;  // the CPU's floor, on lengths and areas as on the cosine
    const Elevation<Real> elevation(at[first], at[second], at[lifted], least);
    const Vec3<Real> inward = Arm<Real>(at[first]).unit + Arm<Real>(at[second]).unit;
    const Real size = max(std::sqrt(1 - square(elevation.sine)), least);
    const Real cosine = dot(at[lifted], inward) > 0 ? -size : size;
    const CurvePoint<Real> point = curve(cosine);
    const Real by_sine = -point.slope * elevation.sine / cosine;
    result.energy += point.energy;
    result.pull(first, 0, elevation.by_first * by_sine);
    result.pull(second, 0, elevation.by_second * by_sine);
    result.pull(lifted, 0, elevation.by_lifted * by_sine);
  }
};

// The sum over the three links from member 0 of a parabola in their angle with the plane of the
// other two: improper style inversion/harmonic.
template <class Real>
struct HarmonicInversion {
  static constexpr int members = 4;
  static constexpr bool needs_double = true;
  Real stiffness;
  Real rest_angle;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    // Below this the CPU's cosine is 1, and it gives no force. The energy may have a cusp there.
    constexpr Real flat = 1e-8;
    const Arm<Real> arms[] = {Arm<Real>(at[1]), Arm<Real>(at[2]), Arm<Real>(at[3])};
    Bonded<Real, 4> result{};
    for (int lifted = 0; lifted < 3; ++lifted) {
      const int first = (lifted + 1) % 3;
      const int second = (lifted + 2) % 3;
      const Elevation<Real> elevation(arms[first].unit, arms[second].unit, arms[lifted].unit,
                                      vanishing_sine<Real>);
      const Real sine = std::fabs(elevation.sine);
      const Real cosine = std::sqrt(norm_sq(cross(elevation.normal, arms[lifted].unit)));
      const Real excess = std::atan2(sine, cosine) - rest_angle;
      const Real sign = sine < flat ? 0 : std::copysign(Real{1}, elevation.sine);
      const Real by_sine = 2 * stiffness * excess * sign / max(cosine, vanishing_sine<Real>);
      result.energy += stiffness * square(excess);
      result.pull(first + 1, 0, elevation.by_first * (by_sine * arms[first].inverse));
      result.pull(second + 1, 0, elevation.by_second * (by_sine * arms[second].inverse));
      result.pull(lifted + 1, 0, elevation.by_lifted * (by_sine * arms[lifted].inverse));
    }
    return result;
  }
};

}  // namespace tessera
