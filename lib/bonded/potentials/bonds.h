// A stiff bond's force is a small difference of lengths, so bonds are computed in double.
#pragma once

#include "bonded/evaluator.h"

namespace tessera {

template <class Real>
struct HarmonicBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  Real stiffness;
  Real length;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    const Real r_squared = norm_sq(at[1]);
    const Real inverse = r_squared > 0 ? inverse_sqrt(r_squared) : 0;
    const Real stretch = r_squared * inverse - length;
    return along_bond(at[1], -2 * stiffness * stretch * inverse, stiffness * square(stretch));
  }
};

template <class Real>
struct FeneBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  Real stiffness;
  Real max_length_sq;
  Real epsilon;
  Real sigma_sq;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    // As on the CPU, the force stops growing near the full length, and twice that ends the run.
    constexpr Real least_slack = 0.1;
    constexpr Real cube_root_of_two = 1.25992104989487316477;
    const Real r_squared = norm_sq(at[1]);
    const Real slack = 1 - r_squared / max_length_sq;
    const Real used = max(slack, least_slack);
    Real force_over_r = -stiffness / used;
    Real energy = -stiffness * max_length_sq * std::log(used) / 2;
    if (r_squared < cube_root_of_two * sigma_sq) {
      const Real inverse_sq = 1 / r_squared;
      const Real ratio_6 = square(sigma_sq * inverse_sq) * (sigma_sq * inverse_sq);
      force_over_r += 24 * epsilon * ratio_6 * (2 * ratio_6 - 1) * inverse_sq;
      energy += epsilon * square(2 * ratio_6 - 1);
    }
    Bonded<Real, 2> result = along_bond(at[1], force_over_r, energy);
    if (slack < least_slack) {
      result.warn = true;
      result.fatal = slack <= -3;
      result.value = std::sqrt(r_squared);
    }
    return result;
  }
};

// The 1-4 pair of a CHARMM dihedral.
template <class Real>
struct CharmmEndPair {
  static constexpr int members = 2;
  static constexpr bool needs_double = false;
  Real weight;
  Real coulomb_constant;
  Real distance_dielectric;  // 1 or 0
  // For dihedral style charmmfsw, and else zero.
  Real inverse_switch_area;  // 1 / (inner cutoff * outer cutoff)
  Real inverse_coulomb_cutoff;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2], const Group& group) const {
    const int first = group.members.atom[0];
    const int second = group.members.atom[1];
    const EndPair<double> pair =
        group.end_pairs[group.type[first] * group.atom_types + group.type[second]];
    const Real inverse = inverse_sqrt(norm_sq(at[1]));
    const Real ratio_2 = static_cast<Real>(pair.sigma_sq) * square(inverse);
    const Real ratio_6 = square(ratio_2) * ratio_2;
    const Real attraction = weight * static_cast<Real>(pair.four_epsilon) * ratio_6;
    const Real coulomb = weight * coulomb_constant * static_cast<Real>(group.charge[first]) *
                         static_cast<Real>(group.charge[second]) *
                         (distance_dielectric != 0 ? square(inverse) : inverse);
    const Real shift_2 = static_cast<Real>(pair.sigma_sq) * inverse_switch_area;
    const Real shift_6 = square(shift_2) * shift_2;
    const Real shift = weight * static_cast<Real>(pair.four_epsilon) * shift_6 * (shift_6 - 1);
    const Real reach = norm_sq(at[1]) * inverse * inverse_coulomb_cutoff;
    const Real force_times_r = attraction * (12 * ratio_6 - 6) + coulomb * (1 - square(reach));
    Bonded<Real, 2> result =
        along_bond(at[1], force_times_r * square(inverse), attraction * (ratio_6 - 1) - shift);
    result.coulomb_energy = coulomb * square(1 - reach);
    return result;
  }
};

}  // namespace tessera
