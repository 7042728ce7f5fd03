#pragma once

#include <array>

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

// constant + amplitude cos(n theta) for any real n: angle style fourier/simple.
template <class Real>
struct WaveAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Real constant;
  Real amplitude;
  Real frequency;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    const Real phase = frequency * corner.bend.angle();
    const Real by_angle = -amplitude * frequency * std::sin(phase);
    return corner.forces(constant + amplitude * std::cos(phase),
                         corner.bend.by_cosine(by_angle, vanishing_sine<Real>));
  }
};

// The second to sixth powers of the angle's excess: angle styles quartic and mm3. The slope has
// factors of its own, since those of the CPU's mm3 are rounded apart from the energy's.
template <class Real>
struct alignas(4 * sizeof(Real)) PolynomialAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  static constexpr int terms = 5;
  Real rest_angle;
  Real energy_factor[terms], slope_factor[terms];
  Real padding;  // for 16-byte loads

  static PolynomialAngle of(Real rest, const std::array<Real, terms>& factors) {
    PolynomialAngle angle{rest, {}, {}, 0};
    for (int k = 0; k < terms; ++k) {
      angle.energy_factor[k] = factors[k];
      angle.slope_factor[k] = (k + 2) * factors[k];
    }
    return angle;
  }

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    const Real excess = corner.bend.angle() - rest_angle;
    Real energy = 0;
    Real slope = 0;
    for (int k = terms - 1; k >= 0; --k) {
      energy = energy * excess + energy_factor[k];
      slope = slope * excess + slope_factor[k];
    }
    return corner.forces_by_angle(energy * square(excess), slope * excess);
  }
};

// k (1 - cos(theta - theta0)). That is half the squared chord between the two angles, which does
// not cancel near the minimum.
template <class Real>
struct CosineDeltaAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Real stiffness;
  Real rest_cosine, rest_sine;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    const Real cosine = corner.bend.cosine();
    const Real sine = corner.bend.sine();
    const Real chord_sq = square(cosine - rest_cosine) + square(sine - rest_sine);
    const Real cotangent = cosine / max(sine, least_angle_sine<Real>);
    return corner.forces(stiffness * chord_sq / 2,
                         stiffness * (rest_sine * cotangent - rest_cosine));
  }
};

// Angle styles cosine/shift and cosine/shift/exp, whose floor on the sine holds for the energy too.
template <class Real>
struct ShiftedCosineAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  ShiftedCosineWell<Real> well;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    const CurvePoint<Real> point =
        well(corner.bend.cosine(), max(corner.bend.sine(), least_angle_sine<Real>));
    return corner.forces_by_angle(point.energy, point.slope);
  }
};

// Near a straight angle this is a ratio of two small differences, for which a float has no digits.
template <class Real>
struct RestrictedAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = true;
  RestrictedWell<Real> well;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    const CurvePoint<Real> point = well(corner.bend.cosine());
    return corner.forces(point.energy, point.slope);
  }
};

template <class Real>
struct GaussianAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  using Row = typename GaussianMixture<Real>::Peak;
  GaussianMixture<Real> mixture;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const GroupWithRows<Row>& group) const {
    const Corner<Real> corner(at);
    const CurvePoint<Real> point = mixture(corner.bend.angle(), group.rows);
    return corner.forces_by_angle(point.energy, point.slope);
  }
};

// The free energy of a worm-like chain with a whole and a molten state: angle style mwlc.
template <class Real>
struct MeltableAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  Real thermal_energy;
  Real stiffness, molten_stiffness;
  Real melting_energy;
  Real offset;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const Group& /*group*/) const {
    const Corner<Real> corner(at);
    const Real bending = norm_sq(corner.first.unit + corner.last.unit) / 2;  // 1 + cos(theta)
    const Real whole = stiffness * bending;
    const Real molten = molten_stiffness * bending + melting_energy;
    const Real odds = std::exp(-std::fabs(whole - molten) / thermal_energy);  // of the higher state
    const Real slope =
        whole < molten ? stiffness + odds * molten_stiffness : molten_stiffness + odds * stiffness;
    return corner.forces(min(whole, molten) - thermal_energy * std::log1p(odds) + offset,
                         slope / (1 + odds));
  }
};

// A harmonic angle, and the repulsive part of the pair potential between its ends.
template <class Real>
struct SpicaAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  // One for each pair of atom types. With the minimum at `reach` and x = reach / r, the energy is
  // repulsion x^n - attraction x^m - offset, for n of 9 or 12 and m from 4 to 6.
  struct alignas(2 * sizeof(Real)) Row {
    Real reach;
    Real repulsion, attraction;
    Real n, m;
    Real offset;
  };
  HarmonicAngle<Real> angle;
  Real atom_types;  // 0 without the repulsion

  TESSERA_DEVICE BondedWithEnds<Real> operator()(const Vec3<Real> (&at)[3],
                                                 const GroupWithRows<Row>& group) const {
    BondedWithEnds<Real> result{angle(at, group), 0, {}};
    if (atom_types == 0) return result;
    const Row pair = load(group.rows + group.type[group.atoms[0]] * static_cast<int>(atom_types) +
                          group.type[group.atoms[2]]);
    const Arm<Real> span(at[2]);
    const Real x = pair.reach * span.inverse;
    if (!(x > 1)) return result;
    const Real x_3 = square(x) * x;
    const Real repulsion = pair.repulsion * square(x_3) * (pair.n == 9 ? x_3 : square(x_3));
    const Real attraction =
        pair.attraction * x_3 * (pair.m == 4 ? x : (pair.m == 5 ? square(x) : x_3));
    result.end_energy = repulsion - attraction - pair.offset;
    result.end_force = span.unit * ((pair.n * repulsion - pair.m * attraction) * span.inverse);
    result.energy += result.end_energy;
    result.pull(2, 0, -result.end_force);
    return result;
  }
};

}  // namespace tessera
