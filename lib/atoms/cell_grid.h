#pragma once

#include <cstdint>

#include "lib/atoms/box.h"

namespace tessera {

inline constexpr int cluster_size = 8;

// The cell counts of a CellGrid. The host chooses them, and need not follow a changing box closely.
struct GridShape {
  Vec3i axes;  // the Cartesian axis of each grid axis
  Vec3i box_cells;
  Vec3i halo_cells;  // on each side
  int fine_bits;     // the low bits of a key, which order the atoms inside a cell

  // `density` is that of the occupied parts of the box.
  static GridShape choose(const Box& box, int atoms, double density, double halo_width);

  TESSERA_HOST_DEVICE Vec3i cells() const { return box_cells + halo_cells * 2; }
  TESSERA_HOST_DEVICE int cell_count() const { return cells().x * cells().y * cells().z; }

  template <class T>
  TESSERA_HOST_DEVICE Vec3<T> to_grid_axes(Vec3<T> v) const {
    return {v[axes.x], v[axes.y], v[axes.z]};
  }

  // Owned atoms sort before ghosts.
  TESSERA_HOST_DEVICE std::uint32_t first_ghost_key() const {
    return static_cast<std::uint32_t>(cell_count()) << fine_bits;
  }
};

// The cells that atoms are sorted by, laid over the box at a rebuild. Space is cut into columns
// about one cluster wide and each column into thin cells, so any stretch of a column is one run of
// consecutive atoms. The outermost cells reach to infinity, so every position has a cell.
//
// Vectors are in grid axes: x runs along a column, y and z pick the column.
struct CellGrid {
  GridShape shape;
  Vec3d origin;
  Vec3d cells_per_length;
  Vec3f cell_size;

  static TESSERA_HOST_DEVICE CellGrid over(const Box& box, const GridShape& shape) {
    const Vec3d size = shape.to_grid_axes(box.bounding_size());
    const Vec3d cells = shape.box_cells.as<double>();
    const Vec3d cell_size{size.x / cells.x, size.y / cells.y, size.z / cells.z};
    return {shape,
            shape.to_grid_axes(box.bounding_lo()) - cell_size * shape.halo_cells.as<double>(),
            {1 / cell_size.x, 1 / cell_size.y, 1 / cell_size.z},
            cell_size.as<float>()};
  }

  TESSERA_HOST_DEVICE Vec3d coordinates(Vec3d position) const {
    return (shape.to_grid_axes(position) - origin) * cells_per_length;
  }

  static TESSERA_HOST_DEVICE int index_along(double coordinate, int cells) {
    return static_cast<int>(clamp(coordinate, 0.0, cells - 1.0));
  }

  TESSERA_HOST_DEVICE std::uint32_t key(Vec3d position) const {
    const Vec3d at = coordinates(position);
    const Vec3i cells = shape.cells();
    const int column = index_along(at.z, cells.z) * cells.y + index_along(at.y, cells.y);
    const int steps = cells.x << shape.fine_bits;
    return column * steps + index_along(at.x * (1 << shape.fine_bits), steps);
  }
};

}  // namespace tessera
