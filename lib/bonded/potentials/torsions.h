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
