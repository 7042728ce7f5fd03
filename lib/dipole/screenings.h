// The evaluators of the dipole styles. With n the unit vector between two particles, and a and b
// their dipoles over the distance r, the energy is a sum of four terms:
//
//   r U = s0 qa qb + s1 (qa b.n - qb a.n) + s2 a.b - s3 (a.n) (b.n)
//
// An evaluator gives the factors s. They have no units, so a float holds them in any unit system.
#pragma once

#include "lib/pair/potentials/lennard_jones.h"

namespace tessera {

template <class Real>
struct DipoleCoefficients {
  typename LennardJones<Real>::Coefficients vdw;
  Real vdw_shift;  // taken off the force over the distance
  Real coulomb_cutoff_sq, inverse_coulomb_cutoff;
  Real coulomb_scale;
};

template <class Real>
struct Screening {
  Real energy[4];
  // For a term s / r^k of the energy, -r^(k + 1) times its derivative. With the vectors at their
  // full lengths, k is 1, 3, 3 and 5.
  Real force[4];
};

// Each evaluator takes the pair's special weight, times its scale.
template <class Real>
struct Unscreened {
  TESSERA_DEVICE Screening<Real> operator()(Real /*r*/, const DipoleCoefficients<Real>& /*unused*/,
                                            Real w) const {
    return {{w, w, w, 3 * w}, {w, 3 * w, 3 * w, 15 * w}};
  }
};

// Each term and its force vanish at the cutoff.
template <class Real>
struct ShiftedForce {
  TESSERA_DEVICE Screening<Real> operator()(Real r, const DipoleCoefficients<Real>& c,
                                            Real w) const {
    const Real x = r * c.inverse_coulomb_cutoff;
    const Real fade = w * square(1 - x);
    const Real slope = w * (1 - x) * (1 + x);
    const Real of_dipoles = fade * (1 + x * (2 + 3 * x));
    const Real dipole_slope = 3 * slope * (1 + x * x);
    return {{fade, fade * (1 + 2 * x), of_dipoles, 3 * of_dipoles},
            {slope, 3 * slope, dipole_slope, 3 * dipole_slope + 6 * of_dipoles}};
  }
};

// The real-space part of an Ewald sum, by the recurrence for its derivatives. A special weight w
// leaves w - erf(g r), because the mesh has counted the whole pair.
template <class Real>
struct EwaldScreening {
  Real g_ewald;

  TESSERA_DEVICE Screening<Real> operator()(Real r, const DipoleCoefficients<Real>& /*unused*/,
                                            Real w) const {
    constexpr auto two_over_root_pi = static_cast<Real>(1.12837916709551257390);
    const Real z = g_ewald * r;
    const Real gaussian = std::exp(-z * z);
    // The CPU's series: Abramowitz and Stegun 7.1.26.
    const Real t = reciprocal(1 + Real(0.3275911) * z);
    const Real series =
        Real(0.254829592) +
        t * (Real(-0.284496736) +
             t * (Real(1.421413741) + t * (Real(-1.453152027) + t * Real(1.061405429))));
    const Real rise = two_over_root_pi * z * gaussian;
    const Real b0 = t * series * gaussian - (1 - w);
    const Real b1 = b0 + rise;
    const Real b2 = 3 * b1 + rise * (2 * z * z);
    const Real b3 = 5 * b2 + rise * square(2 * z * z);
    return {{b0, b1, b1, b2}, {b1, b2, b2, b3}};
  }
};

}  // namespace tessera
