// The angles, torsions and impropers of the class 2 force fields (Sun, 1998), with cross terms.
#pragma once

#include "lib/bonded/potentials/angle_geometry.h"
#include "lib/bonded/potentials/curves.h"
#include "lib/bonded/potentials/torsion_geometry.h"

namespace tessera {

// What a cross term takes of a variable's excess over its rest value, with the slope of that.
struct PlainStrain {
  template <class Real>
  TESSERA_DEVICE CurvePoint<Real> operator()(Real excess) const {
    return {excess, 1};
  }
};

// The class2xe styles let a bond's cross terms level off as it breaks (Kemppainen et al., 2025).
template <class Real>
struct MorseStrain {
  Real steepness;

  TESSERA_DEVICE CurvePoint<Real> operator()(Real excess) const {
    const Real strain = -std::expm1(-steepness * excess);
    return {strain, steepness * (1 - strain)};
  }
};

// The product of the strains of two variables.
template <class Real>
struct Coupling {
  struct Point {
    Real energy, by_first, by_last;
  };
  Real stiffness;
  Real first_rest, last_rest;

  template <class First, class Last>
  TESSERA_DEVICE Point operator()(Real first, First first_strain, Real last,
                                  Last last_strain) const {
    const CurvePoint<Real> x = first_strain(first - first_rest);
    const CurvePoint<Real> y = last_strain(last - last_rest);
    return {stiffness * y.energy * x.energy, stiffness * y.energy * x.slope,
            stiffness * x.energy * y.slope};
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
    const PlainStrain strains[3] = {};
    return strained(at, strains);
  }

  // Takes the strain of the bonds in each coupling.
  template <class Strain>
  TESSERA_DEVICE Bonded<Real, 3> strained(const Vec3<Real> (&at)[3],
                                          const Strain (&strains)[3]) const {
    const Corner<Real> corner(at);
    const Real angle = corner.bend.angle();
    const CurvePoint<Real> own = well(angle);
    const auto both = bond_bond(corner.first.length, strains[0], corner.last.length, strains[0]);
    const auto first = first_bond_angle(corner.first.length, strains[1], angle, PlainStrain{});
    const auto last = last_bond_angle(corner.last.length, strains[2], angle, PlainStrain{});
    Bonded<Real, 3> result =
        corner.forces_by_angle(own.energy + both.energy + first.energy + last.energy,
                               own.slope + first.by_last + last.by_last);
    result.pull(0, 1, corner.first.unit * (both.by_first + first.by_first));
    result.pull(2, 1, corner.last.unit * (both.by_last + last.by_first));
    return result;
  }
};

template <class Real>
struct Class2xeAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Class2Angle<Real> angle;
  MorseStrain<Real> strains[3];

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    return angle.strained(at, strains);
  }
};

template <class Real>
struct Class2P6Angle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Class2Angle<Real> angle;
  Real quintic, sextic;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3], const Group& group) const {
    const Corner<Real> corner(at);
    const Real excess = corner.bend.angle() - angle.well.centre;
    const Real fourth = square(square(excess));
    const Bonded<Real, 3> higher =
        corner.forces_by_angle(fourth * excess * (quintic + sextic * excess),
                               fourth * (5 * quintic + 6 * sextic * excess));
    Bonded<Real, 3> result = angle(at, group);
    result.energy += higher.energy;
    for (int k = 0; k < members; ++k) result.force[k] += higher.force[k];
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
    const PlainStrain strains[4] = {};
    return strained(at, strains);
  }

  // Takes the strains of the three bonds in their series, and that of the outer two in bond_bond.
  template <class Strain>
  TESSERA_DEVICE Bonded<Real, 4> strained(const Vec3<Real> (&at)[4],
                                          const Strain (&strains)[4]) const {
    constexpr Real least = least_class2_sine<Real>;
    const SignedTorsion<Real> torsion(at, square(least));
    const Links<Real>& links = torsion.links();
    const TorsionBends<Real> bends(links);
    const Real x[variables] = {-dot(links.first, at[1]), dot(links.middle, at[2] - at[1]),
                               dot(links.last, at[3] - at[2]), bends.first.angle(),
                               bends.last.angle()};
    CurvePoint<Real> strain[variables];
    for (int k = 0; k < variables; ++k) {
      const Real excess = x[k] - cross_series[k].rest;
      strain[k] = k < first_angle ? strains[k](excess) : PlainStrain{}(excess);
    }
    const Real cosine = torsion.cosine();
    // With three members in line there is no angle, and the CPU takes a right one.
    const Real sine = cosine == 0 && torsion.sine() == 0 ? 1 : torsion.sine();

    const auto angles = angle_angle(x[first_angle], PlainStrain{}, x[last_angle], PlainStrain{});
    const auto bonds = bond_bond(x[first_bond], strains[3], x[last_bond], strains[3]);
    Real energy = constant + angles.energy * cosine + bonds.energy;
    Real by_twist = -angles.energy * sine;
    Real by[variables] = {bonds.by_first, 0, bonds.by_last, angles.by_first * cosine,
                          angles.by_last * cosine};
    Phase<Real> phase{cosine, sine};
    for (int n = 0; n < terms; ++n) {
      Real amplitude = cosine_amplitude[n];
      for (int k = 0; k < variables; ++k) {
        amplitude += cross_series[k].amplitude[n] * strain[k].energy;
        by[k] += cross_series[k].amplitude[n] * strain[k].slope * phase.cosine;
      }
      energy += amplitude * phase.cosine + sine_amplitude[n] * phase.sine;
      by_twist +=
          static_cast<Real>(n + 1) * (sine_amplitude[n] * phase.cosine - amplitude * phase.sine);
      phase.advance(cosine, sine);
    }

    // The CPU differentiates the cosine, so a flat torsion feels no torque.
    Bonded<Real, 4> result =
        torsion.forces(energy, by_twist * saturate(std::fabs(torsion.sine()) / least));
    bends.add_forces(result, by[first_angle], by[last_angle], least,
                     {by[first_bond], by[middle_bond], by[last_bond]});
    return result;
  }
};

template <class Real>
struct Class2xeTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  Class2Torsion<Real> torsion;
  MorseStrain<Real> strains[4];

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    return torsion.strained(at, strains);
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
