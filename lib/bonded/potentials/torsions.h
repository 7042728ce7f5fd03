#pragma once

#include "lib/bonded/potentials/curves.h"
#include "lib/bonded/potentials/torsion_geometry.h"

namespace tessera {

// k (1 + cos(n phi - shift)): dihedral styles charmm and harmonic.
template <class Real>
struct PeriodicTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  Real height;
  Real multiplicity;
  Real shift_cosine;
  Real shift_sine;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const SignedTorsion<Real> torsion(at);
    Phase<Real> phase{shift_cosine, -shift_sine};
    for (int turn = 0; turn < static_cast<int>(multiplicity); ++turn) {
      phase.advance(torsion.cosine(), torsion.sine());
    }
    return torsion.forces(height * (1 + phase.cosine), -height * multiplicity * phase.sine);
  }
};

// A sum of periodic terms: dihedral style fourier.
template <class Real>
struct alignas(2 * sizeof(Real)) FourierTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  // One for each multiplicity from 1.
  struct alignas(2 * sizeof(Real)) Row {
    Real of_cosine, of_sine;
  };
  Real constant;
  Real highest_multiplicity;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const GroupWithRows<Row>& group) const {
    const SignedTorsion<Real> torsion(at);
    Phase<Real> phase{1, 0};
    Real energy = constant;
    Real slope = 0;
    for (int n = 1; n <= static_cast<int>(highest_multiplicity); ++n) {
      const Row row = load(group.rows + n - 1);
      phase.advance(torsion.cosine(), torsion.sine());
      energy += row.of_cosine * phase.cosine + row.of_sine * phase.sine;
      slope += static_cast<Real>(n) * (row.of_sine * phase.cosine - row.of_cosine * phase.sine);
    }
    return torsion.forces(energy, slope);
  }
};

// The CPU's floor on the squared sines of the bond angles, in dihedrals that take only a cosine.
template <class Real>
inline constexpr Real least_dihedral_sine_sq = 1e-6;

// A polynomial in cos(phi): dihedral styles multi/harmonic and nharmonic.
template <class Real>
struct PolynomialTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  // One for each power from 0.
  struct Row {
    Real factor;
  };
  Real terms;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const GroupWithRows<Row>& group) const {
    const CosineTorsion<Real> torsion(at, least_dihedral_sine_sq<Real>);
    Real energy = 0;
    Real slope = 0;
    for (int power = static_cast<int>(terms) - 1; power >= 0; --power) {
      slope = slope * torsion.cosine() + energy;
      energy = energy * torsion.cosine() + load(group.rows + power).factor;
    }
    return torsion.forces(energy, slope);
  }
};

// A sum of cos(n phi) for n up to 6: dihedral style opls.
template <class Real>
struct CosineSeries {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  static constexpr int terms = 7;
  Real amplitude[terms];

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const CosineTorsion<Real> torsion(at, least_dihedral_sine_sq<Real>);
    Chebyshev<Real> wave;
    Real energy = amplitude[0];
    Real slope = 0;
    for (int n = 1; n < terms; ++n) {
      wave.advance(torsion.cosine());
      energy += amplitude[n] * wave.t;
      slope += amplitude[n] * static_cast<Real>(n) * wave.u;
    }
    return torsion.forces(energy, slope);
  }
};

template <class Real>
struct ShiftedCosineTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  ShiftedCosineWell<Real> well;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const SignedTorsion<Real> torsion(at);
    const CurvePoint<Real> point = well(torsion.cosine(), torsion.sine());
    return torsion.forces(point.energy, point.slope);
  }
};

// It divides by 1 - cos^2, which a float leaves few digits near a plane.
template <class Real>
struct RestrictedTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = true;
  RestrictedWell<Real> well;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const CosineTorsion<Real> torsion(at, least_dihedral_sine_sq<Real>);
    const CurvePoint<Real> point = well(torsion.cosine());
    return torsion.forces(point.energy, point.slope);
  }
};

// For the styles that take the signed angle from its cosine, and differentiate that. Near a plane
// their forces fade as the CPU's do, and need double.
template <class Real>
struct ArccosTorsion : CosineTorsion<Real> {
  Real sine, angle;

  explicit TESSERA_DEVICE ArccosTorsion(const Vec3<Real> (&at)[4])
      : CosineTorsion<Real>(at, least_dihedral_sine_sq<Real>) {
    const Real sign = dot(cross(at[1], at[2] - at[1]), at[3] - at[2]) < 0 ? -1 : 1;
    sine = sign * std::sqrt((1 - this->cosine()) * (1 + this->cosine()));
    angle = sign * std::acos(this->cosine());
  }

  TESSERA_DEVICE Real by_cosine(Real by_angle) const {
    constexpr Real least = 1e-5;
    return -by_angle / (std::fabs(sine) < least ? least : sine);
  }
};

// a (1 - cos phi) + b (1 + cos 3 phi) + c (1 + cos(phi + pi / 4))
template <class Real>
struct HelixTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = true;
  Real a, b, c;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    constexpr Real root_half = 0.70710678118654752440;
    const ArccosTorsion<Real> torsion(at);
    const Real cosine = torsion.cosine();
    Phase<Real> triple{1, 0};
    for (int turn = 0; turn < 3; ++turn) triple.advance(cosine, torsion.sine);
    Phase<Real> shifted{root_half, root_half};
    shifted.advance(cosine, torsion.sine);
    return torsion.forces(a * (1 - cosine) + b * (1 + triple.cosine) + c * (1 + shifted.cosine),
                          -a - torsion.by_cosine(3 * b * triple.sine + c * shifted.sine));
  }
};

template <class Real>
struct QuadraticTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = true;
  Real stiffness;
  Real rest_angle;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const ArccosTorsion<Real> torsion(at);
    Real twist = torsion.angle - rest_angle;
    if (std::fabs(twist) > pi) twist -= std::copysign(2 * pi, twist);
    return torsion.forces(stiffness * square(twist), torsion.by_cosine(2 * stiffness * twist));
  }
};

// A sum of products of waves in the torsion and its two bond angles: dihedral style spherical.
template <class Real>
struct SphericalTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  // offset - cos(frequency (x - shift))
  struct Wave {
    Real frequency, shift, offset;

    TESSERA_DEVICE CurvePoint<Real> operator()(Real x) const {
      const Real phase = frequency * (x - shift);
      return {offset - std::cos(phase), frequency * std::sin(phase)};
    }
  };
  struct alignas(2 * sizeof(Real)) Row {
    Real amplitude;
    Wave twist, first_bend, last_bend;
  };
  Real terms;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const GroupWithRows<Row>& group) const {
    const SignedTorsion<Real> torsion(at);
    const TorsionBends<Real> bends(torsion.links());
    const Vec3<Real> angles{torsion.angle(), bends.first.angle(), bends.last.angle()};
    Real energy = 0;
    Vec3<Real> by_angles{};
    for (int k = 0; k < static_cast<int>(terms); ++k) {
      const Row row = load(group.rows + k);
      const CurvePoint<Real> twist = row.twist(angles.x);
      const CurvePoint<Real> first = row.first_bend(angles.y);
      const CurvePoint<Real> last = row.last_bend(angles.z);
      energy += row.amplitude * twist.energy * first.energy * last.energy;
      by_angles += Vec3<Real>{twist.slope * first.energy * last.energy,
                              twist.energy * first.slope * last.energy,
                              twist.energy * first.energy * last.slope} *
                   row.amplitude;
    }
    Bonded<Real, 4> result = torsion.forces(energy, by_angles.x);
    bends.add_forces(result, by_angles.y, by_angles.z, vanishing_sine<Real>);
    return result;
  }
};
template <class Real>
inline constexpr bool takes_nearest_links<SphericalTorsion<Real>> = true;

// An improper stays near a flat minimum, where a float cosine leaves few digits in the slope.
template <class Real>
struct CosineImproper : CosineSeries<Real> {
  static constexpr bool needs_double = true;
};

// The rest angle is mostly 0, where a float cosine says little about the angle.
template <class Real>
struct HarmonicImproper {
  static constexpr int members = 4;
  static constexpr bool needs_double = true;
  Real stiffness;
  Real rest_angle;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    constexpr Real least = 0.001;  // the CPU's floor, on both kinds of sine
    const CosineTorsion<Real> torsion(at, least);
    const Real twist = std::acos(torsion.cosine()) - rest_angle;
    const Real sine = max(std::sqrt(1 - square(torsion.cosine())), least);
    return torsion.forces(stiffness * square(twist), -2 * stiffness * twist / sine);
  }
};

}  // namespace tessera
