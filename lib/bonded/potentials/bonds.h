// A stiff bond's force is a small difference of lengths, so bonds are computed in double.
#pragma once

#include "lib/bonded/evaluator.h"
#include "lib/bonded/potentials/curves.h"

namespace tessera {

// `curve` gives the CurvePoint at a length. Two atoms in one place feel no force.
template <class Real, class Curve>
TESSERA_DEVICE Bonded<Real, 2> bond_of_length(Vec3<Real> second, const Curve& curve) {
  const Real r_squared = norm_sq(second);
  const Real inverse = r_squared > 0 ? inverse_sqrt(r_squared) : 0;
  const CurvePoint<Real> point = curve(r_squared * inverse);
  return along_bond(second, -point.slope * inverse, point.energy);
}

template <class Real>
struct HarmonicBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  Real stiffness;
  Real length;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    return bond_of_length(at[1], [&](Real r) {
      const Real stretch = r - length;
      return CurvePoint<Real>{stiffness * square(stretch), 2 * stiffness * stretch};
    });
  }
};

template <class Real>
struct QuarticBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  QuarticWell<Real> well;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    return bond_of_length(at[1], well);
  }
};

template <class Real>
struct QuarticExpBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  QuarticWell<Real> well;
  Real amplitude;
  Real decay_rate;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    return bond_of_length(at[1], [&](Real r) {
      const CurvePoint<Real> point = well(r);
      const Real repulsion = amplitude * std::exp(-decay_rate * r);
      return CurvePoint<Real>{point.energy + repulsion, point.slope - decay_rate * repulsion};
    });
  }
};

// Bond styles harmonic/shift/cut and, with an infinite cutoff, harmonic/shift.
template <class Real>
struct CutBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  Parabola<Real> curve;
  Real cutoff;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    return bond_of_length(at[1],
                          [&](Real r) { return r > cutoff ? CurvePoint<Real>{} : curve(r); });
  }
};

template <class Real>
struct GaussianBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  using Row = typename GaussianMixture<Real>::Peak;
  GaussianMixture<Real> mixture;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const GroupWithRows<Row>& group) const {
    return bond_of_length(at[1], [&](Real r) { return mixture(r, group.rows); });
  }
};

// A harmonic bond whose length is that between the atoms' first positions, in the present box.
template <class Real>
struct RestrainedBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  // One for each atom ID from 1.
  using Row = Vec3<Real>;
  Real stiffness;
  Real last_id;
  BondedFailure<Real> new_atom;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const GroupWithRows<Row>& group) const {
    const int first = group.id[group.atoms[0]];
    const int second = group.id[group.atoms[1]];
    if (max(first, second) > last_id) {
      Bonded<Real, 2> result{};
      result.failure = new_atom.cause();
      return result;
    }
    const Vec3<Real> rest =
        nearest_image(*group.box, load(group.rows + second - 1) - load(group.rows + first - 1));
    // In this form the stretch of a bond that has not moved is exactly zero.
    const Real squares = dot(at[1] - rest, at[1] + rest);
    return bond_of_length(at[1], [&](Real r) {
      const Real stretch = squares != 0 ? squares / (r + std::sqrt(norm_sq(rest))) : 0;
      return CurvePoint<Real>{stiffness * square(stretch), 2 * stiffness * stretch};
    });
  }
};

template <class Real>
struct MorseBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  Real depth;
  Real steepness;
  Real length;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    return bond_of_length(at[1], [&](Real r) {
      const Real decay = std::exp(steepness * (length - r));
      return CurvePoint<Real>{depth * square(1 - decay),
                              2 * depth * steepness * (1 - decay) * decay};
    });
  }
};

template <class Real>
struct NonlinearBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  Real epsilon;
  Real length;
  Real max_stretch_sq;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    return bond_of_length(at[1], [&](Real r) {
      const Real stretch = r - length;
      const Real inverse_slack = 1 / (max_stretch_sq - square(stretch));
      return CurvePoint<Real>{epsilon * square(stretch) * inverse_slack,
                              2 * epsilon * stretch * max_stretch_sq * square(inverse_slack)};
    });
  }
};

template <class Real>
struct FeneSpring {
  // As on the CPU, the force stops growing near the full length, and beyond that the run ends.
  struct Slacks {
    Real least, breaking;
  };
  Real stiffness;
  Real max_length_sq;

  // Takes the force and the energy of the bond's repulsion.
  TESSERA_DEVICE Bonded<Real, 2> added_to(Vec3<Real> second, Real force_over_r, Real energy,
                                          Slacks slacks) const {
    const Real slack = 1 - norm_sq(second) / max_length_sq;
    const Real used = max(slack, slacks.least);
    Bonded<Real, 2> result = along_bond(second, force_over_r - stiffness / used,
                                        energy - stiffness * max_length_sq * std::log(used) / 2);
    if (slack < slacks.least) {
      result.warn = true;
      result.value = std::sqrt(norm_sq(second));
      if (slack <= slacks.breaking) result.failure = InterruptCause::broken_fene_bond;
    }
    return result;
  }
};

template <class Real>
struct FeneBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  FeneSpring<Real> spring;
  Real epsilon;
  Real sigma_sq;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    constexpr Real cube_root_of_two = 1.25992104989487316477;
    const Real r_squared = norm_sq(at[1]);
    Real force_over_r = 0;
    Real energy = 0;
    if (r_squared < cube_root_of_two * sigma_sq) {
      const Real inverse_sq = 1 / r_squared;
      const Real ratio_6 = square(sigma_sq * inverse_sq) * (sigma_sq * inverse_sq);
      force_over_r = 24 * epsilon * ratio_6 * (2 * ratio_6 - 1) * inverse_sq;
      energy = epsilon * square(2 * ratio_6 - 1);
    }
    return spring.added_to(at[1], force_over_r, energy, {0.1, -3});
  }
};

// A FENE bond between the surfaces of two beads.
template <class Real>
struct ShiftedFeneBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  FeneBond<Real> bond;
  Real shift;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2], const Group& group) const {
    const Real inverse = inverse_sqrt(norm_sq(at[1]));
    Bonded<Real, 2> result = bond({{}, at[1] * (1 - shift * inverse)}, group);
    result.value = norm_sq(at[1]) * inverse;
    return result;
  }
};

// A FENE bond whose repulsion has any two powers: bond style fene/nm.
template <class Real>
struct MieFeneBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  FeneSpring<Real> spring;
  Real strength;  // epsilon / (n - m)
  Real core_sq;
  Real n, m;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const Group& /*group*/) const {
    const Real r_squared = norm_sq(at[1]);
    Real force_over_r = 0;
    Real energy = 0;
    if (r_squared < core_sq) {
      const Real log_ratio = std::log(core_sq / r_squared) / 2;
      const Real ratio_n = std::exp(n * log_ratio);
      const Real ratio_m = std::exp(m * log_ratio);
      force_over_r = strength * n * m * (ratio_n - ratio_m) / r_squared;
      energy = strength * (m * ratio_n - n * ratio_m);
    }
    return spring.added_to(at[1], force_over_r, energy, {0.02, -0.21});
  }
};

// The 1-4 pair of a CHARMM dihedral.
template <class Real>
struct CharmmEndPair {
  static constexpr int members = 2;
  static constexpr bool needs_double = false;
  // One for each pair of atom types.
  struct alignas(2 * sizeof(Real)) Row {
    Real four_epsilon;
    Real sigma_sq;
  };
  Real atom_types;
  Real weight;
  Real coulomb_constant;
  Real distance_dielectric;  // 1 or 0
  // For dihedral style charmmfsw, and else zero.
  Real inverse_switch_area;  // 1 / (inner cutoff * outer cutoff)
  Real inverse_coulomb_cutoff;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const GroupWithRows<Row>& group) const {
    const int first = group.atoms[0];
    const int second = group.atoms[1];
    const Row pair =
        load(group.rows + group.type[first] * static_cast<int>(atom_types) + group.type[second]);
    const Real inverse = inverse_sqrt(norm_sq(at[1]));
    const Real ratio_2 = pair.sigma_sq * square(inverse);
    const Real ratio_6 = square(ratio_2) * ratio_2;
    const Real attraction = weight * pair.four_epsilon * ratio_6;
    const Real coulomb = weight * coulomb_constant * static_cast<Real>(group.charge[first]) *
                         static_cast<Real>(group.charge[second]) *
                         (distance_dielectric != 0 ? square(inverse) : inverse);
    const Real shift_2 = pair.sigma_sq * inverse_switch_area;
    const Real shift_6 = square(shift_2) * shift_2;
    const Real shift = weight * pair.four_epsilon * shift_6 * (shift_6 - 1);
    const Real reach = norm_sq(at[1]) * inverse * inverse_coulomb_cutoff;
    const Real force_times_r = attraction * (12 * ratio_6 - 6) + coulomb * (1 - square(reach));
    Bonded<Real, 2> result =
        along_bond(at[1], force_times_r * square(inverse), attraction * (ratio_6 - 1) - shift);
    result.coulomb_energy = coulomb * square(1 - reach);
    return result;
  }
};

}  // namespace tessera
