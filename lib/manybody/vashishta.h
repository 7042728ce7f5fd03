#pragma once

#include "lib/manybody/bond_angle.h"

namespace tessera {

template <class Real>
struct Vashishta {
  static constexpr bool has_bond_order = false;
  static constexpr bool has_long_pairs = true;

  // The four strengths are the terms' energies at the cutoff, without screening.
  struct alignas(16) TwoBody {
    Real cutoff;
    Real steric, steric_power;
    Real coulomb, coulomb_screening;
    Real dipole, dipole_screening;
    Real dispersion;
    // The straight line that brings energy and force to zero at the cutoff.
    Real offset, tilt;
    Real unused[2];
  };
  struct Pair {
    TwoBody two_body;
    BondDecay<Real> decay;
  };
  using Triplet = AnglePenalty<Real>;

  TESSERA_DEVICE Sloped<Real> two_body(Real r, const TwoBody& c) const {
    if (r >= c.cutoff) return {};
    const Real inverse = reciprocal(r);
    const Real ratio = c.cutoff * inverse;
    const Real fourth = square(square(ratio));
    const Real steric = c.steric * std::exp(c.steric_power * std::log(ratio));
    const Real coulomb = c.coulomb * ratio * std::exp(-r * c.coulomb_screening);
    const Real dipole = c.dipole * fourth * std::exp(-r * c.dipole_screening);
    const Real dispersion = c.dispersion * fourth * square(ratio);
    const Real r_times_slope = dipole * (4 + r * c.dipole_screening) + 6 * dispersion -
                               c.steric_power * steric - coulomb * (1 + r * c.coulomb_screening);
    return {steric + coulomb - dipole - dispersion + (c.offset + c.tilt * r),
            r_times_slope * inverse + c.tilt};
  }
};

}  // namespace tessera
