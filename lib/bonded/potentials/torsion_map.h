#pragma once

#include "lib/bonded/potentials/torsion_geometry.h"

namespace tessera {

// CHARMM's CMAP (MacKerell, Feig and Brooks, 2004): a bicubic surface over the torsions of members
// 0 to 3 and 1 to 4.
template <class Real>
struct TorsionMap {
  static constexpr int members = 5;
  static constexpr bool needs_double = false;
  static constexpr int cells = 24;  // along each angle, from -pi

  // One for each cell, with the second angle running fastest. of[i][j] multiplies t^i u^j, where t
  // and u go from 0 to 1 across the cell.
  struct alignas(16) Row {
    Real of[4][4];
  };

  // As on the CPU, a group is skipped if two adjacent links have a smaller squared cross product.
  Real least_area_sq;

  TESSERA_DEVICE Bonded<Real, 5> operator()(const Vec3<Real> (&at)[5],
                                            const GroupWithRows<Row>& group) const {
    Bonded<Real, 5> result{};
    for (int k = 1; k < 4; ++k) {
      if (norm_sq(cross(at[k] - at[k - 1], at[k + 1] - at[k])) < least_area_sq) return result;
    }
    const SignedTorsion<Real> phi({at[0], at[1], at[2], at[3]});
    const SignedTorsion<Real> psi({{}, at[2] - at[1], at[3] - at[1], at[4] - at[1]});
    const auto [row, t] = cell_of(phi);
    const auto [column, u] = cell_of(psi);
    const Row patch = load(group.rows + row * cells + column);

    Real by_t = 0;
    Real by_u = 0;
    for (int i = 3; i >= 0; --i) {
      const Real(&c)[4] = patch.of[i];
      by_t = by_t * t + result.energy;
      by_u = by_u * t + (c[1] + u * (2 * c[2] + 3 * u * c[3]));
      result.energy = result.energy * t + (c[0] + u * (c[1] + u * (c[2] + u * c[3])));
    }
    const Bonded<Real, 4> of_phi = phi.forces(0, by_t * cells_per_radian);
    const Bonded<Real, 4> of_psi = psi.forces(0, by_u * cells_per_radian);
    for (int k = 0; k < 4; ++k) {
      result.force[k] += of_phi.force[k];
      result.force[k + 1] += of_psi.force[k];
    }
    return result;
  }

 private:
  static constexpr Real cells_per_radian = cells / (2 * pi);

  struct Cell {
    int index;
    Real fraction;
  };

  // The clamp holds an angle of pi, and one that is not a number, inside the table.
  static TESSERA_DEVICE Cell cell_of(const SignedTorsion<Real>& torsion) {
    constexpr int half = cells / 2;
    const Real place = std::atan2(torsion.sine(), torsion.cosine()) * cells_per_radian;
    const int below = clamp(static_cast<int>(std::floor(place)), -half, half - 1);
    return {below + half, place - static_cast<Real>(below)};
  }
};

}  // namespace tessera
