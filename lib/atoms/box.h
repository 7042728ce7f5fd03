#pragma once

#include "lib/runtime/vec.h"

namespace tessera {

// An upper-triangular matrix. As a cell, its columns are the lattice vectors.
struct Triangular {
  double xx, yy, zz, xy, xz, yz;

  TESSERA_HOST_DEVICE Vec3d diagonal() const { return {xx, yy, zz}; }

  TESSERA_HOST_DEVICE Vec3d operator*(Vec3d v) const {
    return {xx * v.x + xy * v.y + xz * v.z, yy * v.y + yz * v.z, zz * v.z};
  }
  TESSERA_HOST_DEVICE Vec3d transpose_times(Vec3d v) const {
    return {xx * v.x, xy * v.x + yy * v.y, xz * v.x + yz * v.y + zz * v.z};
  }
  TESSERA_HOST_DEVICE Triangular operator*(const Triangular& b) const {
    return {xx * b.xx,
            yy * b.yy,
            zz * b.zz,
            xx * b.xy + xy * b.yy,
            xx * b.xz + xy * b.yz + xz * b.zz,
            yy * b.yz + yz * b.zz};
  }
  TESSERA_HOST_DEVICE Triangular operator-(const Triangular& b) const {
    return {xx - b.xx, yy - b.yy, zz - b.zz, xy - b.xy, xz - b.xz, yz - b.yz};
  }
  TESSERA_HOST_DEVICE Triangular inverse() const {
    return {1 / xx,         1 / yy, 1 / zz, -xy / (xx * yy), (xy * yz - yy * xz) / (xx * yy * zz),
            -yz / (yy * zz)};
  }
};

// The simulation box, orthogonal or triclinic: LAMMPS's boxlo, h and h_inv.
struct Box {
  Vec3d lo;
  Triangular cell;
  Triangular inverse_cell;
  Vec3i periodic;  // 0 along z in two dimensions
  int dimension;

  static TESSERA_HOST_DEVICE Box make(Vec3d lo, const Triangular& cell, Vec3i periodic,
                                      int dimension) {
    return {lo, cell, cell.inverse(), periodic, dimension};
  }

  bool operator==(const Box& b) const {
    return lo == b.lo && cell.diagonal() == b.cell.diagonal() && cell.xy == b.cell.xy &&
           cell.xz == b.cell.xz && cell.yz == b.cell.yz && periodic == b.periodic &&
           dimension == b.dimension;
  }

  TESSERA_HOST_DEVICE Vec3d fractional(Vec3d position) const {
    return inverse_cell * (position - lo);
  }
  TESSERA_HOST_DEVICE Vec3d translation(Vec3i images) const { return cell * images.as<double>(); }

  // An area in two dimensions.
  TESSERA_HOST_DEVICE double volume() const {
    return cell.xx * cell.yy * (dimension == 3 ? cell.zz : 1.0);
  }

  TESSERA_HOST_DEVICE double ball_volume(double radius) const {
    return pi * radius * radius * (dimension == 3 ? 4 * radius / 3 : 1.0);
  }

  // The fractional thickness of a layer `distance` thick on each pair of faces.
  TESSERA_HOST_DEVICE Vec3d fractional_margin(double distance) const {
    const Triangular& m = inverse_cell;
    return Vec3d{std::sqrt(m.xx * m.xx + m.xy * m.xy + m.xz * m.xz),
                 std::sqrt(m.yy * m.yy + m.yz * m.yz), m.zz} *
           distance;
  }

  TESSERA_HOST_DEVICE Vec3d bounding_lo() const {
    return lo + Vec3d{min(0.0, cell.xy) + min(0.0, cell.xz), min(0.0, cell.yz), 0.0};
  }
  TESSERA_HOST_DEVICE Vec3d bounding_size() const {
    return {cell.xx + std::fabs(cell.xy) + std::fabs(cell.xz), cell.yy + std::fabs(cell.yz),
            cell.zz};
  }

  // LAMMPS's test for a periodic image that is too far away to be the bonded partner itself.
  TESSERA_HOST_DEVICE bool beyond_half_box(Vec3d separation) const {
    return (periodic.x != 0 && std::fabs(separation.x) > 0.5 * cell.xx) ||
           (periodic.y != 0 && std::fabs(separation.y) > 0.5 * cell.yy) ||
           (periodic.z != 0 && std::fabs(separation.z) > 0.5 * cell.zz);
  }
};

}  // namespace tessera
