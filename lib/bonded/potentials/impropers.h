// Impropers that are neither torsions nor inversions. Each rests where a float would cancel.
#pragma once

#include "lib/bonded/potentials/angle_geometry.h"
#include "lib/bonded/potentials/curves.h"

namespace tessera {

// A polynomial in the height of member 0 over the plane of the others: improper styles distance,
// distharm and sqdistharm.
template <class Real>
struct HeightImproper {
  static constexpr int members = 4;
  static constexpr bool needs_double = true;
  Real constant;
  QuarticWell<Real> well;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const Vec3<Real> first = at[2] - at[1];
    const Vec3<Real> second = at[3] - at[1];
    const Arm<Real> normal(cross(first, second));
    const Real height = -dot(normal.unit, at[1]);
    const CurvePoint<Real> point = well(height);
    const Vec3<Real> by_normal = (at[1] + normal.unit * height) * (-point.slope * normal.inverse);
    Bonded<Real, 4> result{{}, constant + point.energy};
    result.pull(0, 1, normal.unit * point.slope);
    result.pull(2, 1, cross(second, by_normal));
    result.pull(3, 1, cross(by_normal, first));
    return result;
  }
};

// k / 6 times the sixth power of an excess: that of the cosines of the three turns at member 1.
template <class Real>
struct RingImproper {
  static constexpr int members = 4;
  static constexpr bool needs_double = true;
  Real stiffness;
  Real rest_cosine;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const Arm<Real> arms[] = {Arm<Real>(-at[1]), Arm<Real>(at[2] - at[1]),
                              Arm<Real>(at[3] - at[1])};
    Real excess = 0;
    for (int k = 0; k < 3; ++k) excess -= dot(arms[k].unit, arms[(k + 1) % 3].unit) + rest_cosine;
    const Real slope = stiffness * square(square(excess)) * excess;
    Bonded<Real, 4> result{{}, slope * excess / 6};
    for (int k = 0; k < 3; ++k) {
      const Bend<Real> to_others(arms[k].unit, arms[(k + 1) % 3].unit + arms[(k + 2) % 3].unit);
      result.pull(k == 0 ? 0 : k + 1, 1, to_others.by_first() * (-slope * arms[k].inverse));
    }
    return result;
  }
};

// k / 2 cos^2(chi - chi0), for the angle between the links 0-1 and 2-3: improper style cossq.
template <class Real>
struct SkewImproper {
  static constexpr int members = 4;
  static constexpr bool needs_double = true;
  Real stiffness;
  Real shift_cosine, shift_sine;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const Arm<Real> first(at[1]);
    const Arm<Real> last(at[3] - at[2]);
    const Bend<Real> bend(first.unit, last.unit);
    const Real cosine = bend.cosine() * shift_cosine + bend.sine() * shift_sine;
    const Real by_cosine =
        stiffness * cosine *
        (shift_cosine + bend.by_cosine(bend.cosine() * shift_sine, least_angle_sine<Real>));
    Bonded<Real, 4> result{{}, stiffness * square(cosine) / 2};
    result.pull(1, 0, bend.by_first() * (by_cosine * first.inverse));
    result.pull(3, 2, bend.by_last() * (by_cosine * last.inverse));
    return result;
  }
};

}  // namespace tessera
