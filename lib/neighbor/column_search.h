#pragma once

#include "lib/atoms/cell_grid.h"
#include "lib/runtime/kernel.h"

namespace tessera {

struct SlotRun {
  int begin, end;
};

// Device code that finds, column by column, the runs of slots that may lie within `reach` of a
// bounding box. Every neighbour search starts with one.
class ColumnSearch {
 public:
  // The box is `low` to `high`, relative to `anchor`.
  TESSERA_DEVICE ColumnSearch(const CellGrid& grid, Vec3d anchor, Vec3f low, Vec3f high,
                              float reach)
      : cells_(grid.shape.cells()), cell_size_(grid.cell_size), reach_(reach * 1.0001F) {
    // Floats are kept relative to the anchor's cell, so a huge grid costs them no digits.
    const Vec3d at = grid.coordinates(anchor);
    home_ = {CellGrid::index_along(at.x, cells_.x), CellGrid::index_along(at.y, cells_.y),
             CellGrid::index_along(at.z, cells_.z)};
    scale_ = grid.cells_per_length.as<float>();
    const Vec3f offset = (at - home_.as<double>()).as<float>();
    low_ = offset + grid.shape.to_grid_axes(low) * scale_;
    high_ = offset + grid.shape.to_grid_axes(high) * scale_;
  }

  TESSERA_DEVICE int first(int axis) const { return cell_at(axis, low_[axis], -reach_); }
  TESSERA_DEVICE int last(int axis) const { return cell_at(axis, high_[axis], reach_); }
  TESSERA_DEVICE int home(int axis) const { return home_[axis]; }

  struct Cells {
    int begin, end;

    // `cell_start` is the table of the owned slots or that of the ghosts.
    TESSERA_DEVICE SlotRun run(const int* cell_start) const {
      return {load(cell_start + begin), load(cell_start + end)};
    }
  };

  // The cells within reach in column (y, z).
  TESSERA_DEVICE Cells cells(int y, int z) const {
    const float along_sq = square(reach_) - square(gap(1, y)) - square(gap(2, z));
    if (along_sq < 0) return {0, 0};
    const float along = std::sqrt(along_sq);
    const int column = (z * cells_.y + y) * cells_.x;
    return {column + cell_at(0, low_.x, -along), column + cell_at(0, high_.x, along) + 1};
  }

 private:
  // Rounding in the cell coordinates must never shrink the search.
  static constexpr float rounding = 1e-5F;

  TESSERA_DEVICE int cell_at(int axis, float edge, float distance) const {
    const float cell = edge + distance * scale_[axis] + (distance < 0 ? -rounding : rounding);
    const int steps = static_cast<int>(std::floor(clamp(cell, -1e9F, 1e9F)));
    return clamp(home_[axis] + steps, 0, cells_[axis] - 1);
  }

  TESSERA_DEVICE float gap(int axis, int cell) const {
    const auto start = static_cast<float>(cell - home_[axis]);
    const float above = cell > 0 ? start - high_[axis] : 0;
    const float below = cell < cells_[axis] - 1 ? low_[axis] - (start + 1) : 0;
    return max(max(above, below) - rounding, 0.0F) * cell_size_[axis];
  }

  Vec3i cells_;
  Vec3f cell_size_;
  float reach_;
  Vec3i home_{};
  Vec3f scale_{}, low_{}, high_{};
};

}  // namespace tessera
