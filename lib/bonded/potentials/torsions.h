#pragma once

#include "bonded/potentials/torsion_geometry.h"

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
    Real cosine = shift_cosine;
    Real sine = -shift_sine;
    for (int turn = 0; turn < static_cast<int>(multiplicity); ++turn) {
      const Real turned = cosine * torsion.cosine() - sine * torsion.sine();
      sine = cosine * torsion.sine() + sine * torsion.cosine();
      cosine = turned;
    }
    return torsion.forces(height * (1 + cosine), -height * multiplicity * sine);
  }
};

// A sum of cos(n phi) for n up to 6: dihedral style opls.
template <class Real>
struct CosineSeries {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  static constexpr int terms = 7;
  Real amplitude[terms];

  // cos(n phi) is the Chebyshev polynomial T_n of the cosine, and its slope is n U_(n-1).
  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const Group& /*group*/) const {
    const CosineTorsion<Real> torsion(at, Real{1e-6});
    const Real c = torsion.cosine();
    Real t = 1;
    Real u = 0;
    Real energy = amplitude[0];
    Real slope = 0;
    for (int n = 1; n < terms; ++n) {
      const Real next_u = c * u + t;
      t = c * t - (1 - c * c) * u;
      u = next_u;
      energy += amplitude[n] * t;
      slope += amplitude[n] * static_cast<Real>(n) * u;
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
