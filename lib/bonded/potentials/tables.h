// The table styles. Linear and spline tables are both held as cubics.
#pragma once

#include "lib/bonded/potentials/bonds.h"
#include "lib/bonded/potentials/torsion_geometry.h"

namespace tessera {

// The factors of the powers from 0 of the fraction of a cell.
template <class Real>
struct alignas(16) BondedTableCell {
  Real energy[4], slope[4];
};

// One of a style's tables, which all have the same number of cells and lie behind each other.
template <class Real>
struct BondedTable {
  Real index;
  Real cells;
  Real cells_per_unit;

  // `x` counts from the table's start. The outermost cells go on beyond its ends.
  TESSERA_DEVICE CurvePoint<Real> operator()(Real x, const BondedTableCell<Real>* tables) const {
    const Real place = x * cells_per_unit;
    const int k = place > 0 ? static_cast<int>(min(place, cells - 1)) : 0;
    const BondedTableCell<Real> cell =
        load(tables + static_cast<int>(index) * static_cast<int>(cells) + k);
    const Real t = place - static_cast<Real>(k);
    const auto cubic = [t](const Real(&c)[4]) { return c[0] + t * (c[1] + t * (c[2] + t * c[3])); };
    return {cubic(cell.energy), cubic(cell.slope)};
  }
};

template <class Real>
struct TableBond {
  static constexpr int members = 2;
  static constexpr bool needs_double = true;
  using Row = BondedTableCell<Real>;
  BondedTable<Real> table;
  Real start;
  Real too_short, too_long;
  BondedFailure<Real> if_too_short, if_too_long;

  TESSERA_DEVICE Bonded<Real, 2> operator()(const Vec3<Real> (&at)[2],
                                            const GroupWithRows<Row>& group) const {
    Real length = 0;
    Bonded<Real, 2> result = bond_of_length(at[1], [&](Real r) {
      length = r;
      return table(r - start, group.rows);
    });
    if (length <= too_short) result.failure = if_too_short.cause();
    if (length >= too_long) result.failure = if_too_long.cause();
    return result;
  }
};

template <class Real>
struct TableAngle {
  static constexpr int members = 3;
  static constexpr bool needs_double = false;
  using Row = BondedTableCell<Real>;
  BondedTable<Real> table;

  TESSERA_DEVICE Bonded<Real, 3> operator()(const Vec3<Real> (&at)[3],
                                            const GroupWithRows<Row>& group) const {
    const Corner<Real> corner(at);
    const CurvePoint<Real> point = table(corner.bend.angle(), group.rows);
    return corner.forces_by_angle(point.energy, point.slope);
  }
};

template <class Real>
struct TableTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  using Row = BondedTableCell<Real>;
  BondedTable<Real> table;

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const GroupWithRows<Row>& group) const {
    const SignedTorsion<Real> torsion(at);
    const CurvePoint<Real> point = table(torsion.angle(), group.rows);
    return torsion.forces(point.energy, point.slope);
  }
};
template <class Real>
inline constexpr bool takes_nearest_links<TableTorsion<Real>> = true;

// A table that fades as either bond angle straightens: dihedral style table/cut.
template <class Real>
struct FadedTableTorsion {
  static constexpr int members = 4;
  static constexpr bool needs_double = false;
  using Row = BondedTableCell<Real>;
  BondedTable<Real> table;
  Real height;
  Real fade_start, fade_width;

  TESSERA_DEVICE CurvePoint<Real> fade(Real angle) const {
    if (!(angle > fade_start)) return {height, 0};
    const Real past = (angle - fade_start) / fade_width;
    return {height * (1 - square(past)), -2 * height * past / fade_width};
  }

  TESSERA_DEVICE Bonded<Real, 4> operator()(const Vec3<Real> (&at)[4],
                                            const GroupWithRows<Row>& group) const {
    constexpr Real least = least_class2_sine<Real>;
    const SignedTorsion<Real> torsion(at, square(least));
    const TorsionBends<Real> bends(torsion.links());
    const CurvePoint<Real> twist = table(torsion.angle(), group.rows);
    const CurvePoint<Real> first = fade(bends.first.angle());
    const CurvePoint<Real> last = fade(bends.last.angle());
    const Real both = first.energy * last.energy;
    // The CPU differentiates the cosine, so a flat torsion feels no torque.
    Bonded<Real, 4> result = torsion.forces(
        both * twist.energy, both * twist.slope * saturate(std::fabs(torsion.sine()) / least));
    bends.add_forces(result, twist.energy * first.slope * last.energy,
                     twist.energy * first.energy * last.slope, least);
    return result;
  }
};

}  // namespace tessera
