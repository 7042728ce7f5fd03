// The angles, torsions and impropers of the class 2 force fields (Sun, 1998), with cross terms.
#pragma once

#include "lib/bonded/potentials/angle_geometry.h"
#include "lib/bonded/potentials/curves.h"
#include "lib/bonded/potentials/torsion_geometry.h"

namespace tessera {

// The CPU's floor on the sines of a torsion, or one that is clear of a float's round-off. The CPU's
// improper has none, and divides by zero.
template <class Real>
inline constexpr Real least_class2_sine = std::is_same_v<Real, float> ? 1e-6 : 1e-7;

// stiffness (x - first_rest) (y - last_rest)
template <class Real>
struct Coupling {
  Real stiffness;
  Real first_rest, last_rest;

  TESSERA_DEVICE Real by_first(Real last) const { return stiffness * (last - last_rest); }
  TESSERA_DEVICE Real by_last(Real first) const { return stiffness * (first - first_rest); }
  TESSERA_DEVICE Real energy(Real first, Real last) const {
    return by_first(last) * (first - first_rest);
  }
};

template <class Real>
struct Class2Angle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  QuarticWell<Real> well;
  Coupling<Real> bond_bond;
  Coupling<Real> first_bond_angle, last_bond_angle;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    const Real first = corner.first.length;
    const Real last = corner.last.length;
    const Real angle = corner.bend.angle();
    const CurvePoint<Real> own = well(angle);
    const Real by_angle =
        own.slope + first_bond_angle.by_last(first) + last_bond_angle.by_last(last);
    const Real energy = own.energy + bond_bond.energy(first, last) +
                        first_bond_angle.energy(first, angle) + last_bond_angle.energy(last, angle);
    Bonded<Real, 3> result = corner.forces_by_angle(energy, by_angle);
    result.pull(0, 1,
                corner.first.unit * (bond_bond.by_first(last) + first_bond_angle.by_first(angle)));
    result.pull(2, 1,
                corner.last.unit * (bond_bond.by_last(first) + last_bond_angle.by_first(angle)));
    return result;
  }
};

template <class Real>
struct alignas(4 * sizeof(Real)) Class2Torsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  static constexpr int terms = 3;

  // (x - rest) times a sum of cos(n phi), for a length or an angle x.
  struct CrossSeries {
    Real amplitude[terms];
    Real rest;
  };
  enum Variable { first_bond, middle_bond, last_bond, first_angle, last_angle, variables };

  Real constant;
  Real cosine_amplitude[terms], sine_amplitude[terms];
  CrossSeries cross_series[variables];
  Coupling<Real> angle_angle;  // times cos(phi)
  Coupling<Real> bond_bond;
  Real padding[3];  // for 16-byte loads

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    constexpr Real least = least_class2_sine<Real>;
    const SignedTorsion<Real> torsion(at, square(least));
    const Links<Real>& links = torsion.links();
    const Bend<Real> first_bend(links.first, links.middle);
    const Bend<Real> last_bend(-links.middle, links.last);
    const Real x[variables] = {-dot(links.first, at[1]), dot(links.middle, at[2] - at[1]),
                               dot(links.last, at[3] - at[2]), first_bend.angle(),
                               last_bend.angle()};
    const Real cosine = torsion.cosine();
    // With three members in line there is no angle, and the CPU takes a right one.
    const Real sine = cosine == 0 && torsion.sine() == 0 ? 1 : torsion.sine();

    const Real both_angles = angle_angle.energy(x[first_angle], x[last_angle]);
    Real energy = constant + both_angles * cosine + bond_bond.energy(x[first_bond], x[last_bond]);
    Real by_twist = -both_angles * sine;
    Real by[variables] = {bond_bond.by_first(x[last_bond]), 0, bond_bond.by_last(x[first_bond]),
                          angle_angle.by_first(x[last_angle]) * cosine,
                          angle_angle.by_last(x[first_angle]) * cosine};
    Phase<Real> phase{cosine, sine};
    for (int n = 0; n < terms; ++n) {
      Real amplitude = cosine_amplitude[n];
      for (int k = 0; k < variables; ++k) {
        amplitude += cross_series[k].amplitude[n] * (x[k] - cross_series[k].rest);
        by[k] += cross_series[k].amplitude[n] * phase.cosine;
      }
      energy += amplitude * phase.cosine + sine_amplitude[n] * phase.sine;
      by_twist +=
          static_cast<Real>(n + 1) * (sine_amplitude[n] * phase.cosine - amplitude * phase.sine);
      phase.advance(cosine, sine);
    }

    // The CPU differentiates the cosine, so a flat torsion feels no torque.
    Bonded<Real, 4> result =
        torsion.forces(energy, by_twist * saturate(std::fabs(torsion.sine()) / least));
    const Real first_turn = first_bend.by_cosine(by[first_angle], least);
    const Real last_turn = last_bend.by_cosine(by[last_angle], least);
    result.pull(
        0, 1,
        links.first * by[first_bond] + first_bend.by_first() * (first_turn * links.first_inverse));
    result.pull(2, 1,
                links.middle * by[middle_bond] +
                    (first_bend.by_last() * first_turn - last_bend.by_first() * last_turn) *
                        links.middle_inverse);
    result.pull(
        3, 2, links.last * by[last_bond] + last_bend.by_last() * (last_turn * links.last_inverse));
    return result;
  }
};

// Member 1 is the centre of three arms. Angle k lies between arm k and the next.
template <class Real>
struct Class2Improper {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  Real stiffness;
  Real rest_elevation;     // the mean over the arms
  Real angle_coupling[3];  // between angle k and the next
  Real rest_angle[3];

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const Arm<Real> arms[] = {Arm<Real>(-at[1]), Arm<Real>(at[2] - at[1]),
                              Arm<Real>(at[3] - at[1])};
    const Vec3<Real> units[] = {arms[0].unit, arms[1].unit, arms[2].unit};
    Vec3<Real> by[3] = {};
    Bonded<Real, 4> result{};
    // Mostly a planar centre has only the out-of-plane term, and a tetrahedral one only the other.
    if (stiffness != 0) result.energy = out_of_plane(units, by);
    if (angle_coupling[0] != 0 || angle_coupling[1] != 0 || angle_coupling[2] != 0) {
      result.energy += angle_angle(units, by);
    }
    for (int k = 0; k < 3; ++k) result.pull(k == 0 ? 0 : k + 1, 1, by[k] * arms[k].inverse);
    return result;
  }

 private:
  static constexpr Real least = least_class2_sine<Real>;

  // Returns the energy, and sets its derivatives by the unit vectors.
  TESSERA_DEVICE Real out_of_plane(const Vec3<Real> (&units)[3], Vec3<Real> (&by)[3]) const {
    Real sum = 0;
    for (int k = 0; k < 3; ++k) {
      const int first = (k + 1) % 3;
      const int second = (k + 2) % 3;
      const Elevation<Real> elevation(units[first], units[second], units[k], least);
      const Real cosine = std::sqrt(norm_sq(cross(elevation.normal, units[k])));
      sum += std::atan2(elevation.sine, cosine);
      const Real by_sine = 1 / max(cosine, least);
      by[first] += elevation.by_first * by_sine;
      by[second] += elevation.by_second * by_sine;
      by[k] += elevation.by_lifted * by_sine;
    }
    const Real excess = sum / 3 - rest_elevation;
    for (Vec3<Real>& slope : by) slope = slope * (2 * stiffness * excess / 3);
    return stiffness * square(excess);
  }

  // Returns the energy, and adds its derivatives.
  TESSERA_DEVICE Real angle_angle(const Vec3<Real> (&units)[3], Vec3<Real> (&by)[3]) const {
    const Bend<Real> bends[] = {{units[0], units[1]}, {units[1], units[2]}, {units[2], units[0]}};
    Real excess[3];
    for (int k = 0; k < 3; ++k) excess[k] = bends[k].angle() - rest_angle[k];
    Real energy = 0;
    for (int k = 0; k < 3; ++k) {
      const int next = (k + 1) % 3;
      const int previous = (k + 2) % 3;
      energy += angle_coupling[k] * excess[k] * excess[next];
      const Real turn = bends[k].by_cosine(
          angle_coupling[k] * excess[next] + angle_coupling[previous] * excess[previous], least);
      by[k] += bends[k].by_first() * turn;
      by[next] += bends[k].by_last() * turn;
    }
    return energy;
  }
};

}  // namespace tessera
