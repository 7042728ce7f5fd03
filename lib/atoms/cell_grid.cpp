#include "lib/atoms/cell_grid.h"

#include <algorithm>

#include "lib/runtime/tuning.h"

namespace tessera {
namespace {

constexpr double sort_steps_per_cluster = 40;
// Keeps the keys of owned atoms and ghosts within 30 bits.
constexpr int max_key_bits = 29;

Vec3i longest_axis_first(const Box& box) {
  const Vec3d size = box.bounding_size();
  if (box.dimension == 3 && size.z > std::max(size.x, size.y)) return {2, 0, 1};
  return size.y > size.x ? Vec3i{1, 0, 2} : Vec3i{0, 1, 2};
}

}  // namespace

GridShape GridShape::choose(const Box& box, int atoms, double density, double halo_width) {
  GridShape shape{longest_axis_first(box), {1, 1, 1}, {}, 0};
  const Vec3d size = shape.to_grid_axes(box.bounding_size());
  const Vec3i periodic = shape.to_grid_axes(box.periodic);
  const double cluster_width = std::pow(cluster_size / density, 1.0 / box.dimension);
  const double max_cells = std::clamp(4.0 * atoms, 0x1p18, 0x1p26);

  // A mostly empty box gives up cells along the columns first, and then widens the columns.
  Vec3d wanted{cluster_width * tuning::atoms_per_cell / cluster_size, cluster_width, cluster_width};
  while (true) {
    double total = 1;
    for (int axis = 0; axis < box.dimension; ++axis) {
      const double inside = std::clamp(std::round(size[axis] / wanted[axis]), 1.0, max_cells);
      const double halo =
          periodic[axis] * std::round(halo_width / std::max(size[axis] / inside, wanted[axis] / 2));
      shape.box_cells.set(axis, static_cast<int>(inside));
      shape.halo_cells.set(axis, static_cast<int>(std::min(halo, max_cells)));
      total *= inside + 2 * halo;
    }
    if (total <= max_cells) break;
    wanted = wanted * (wanted.x < 4 * wanted.y ? Vec3d{1.5, 1, 1} : Vec3d{1.2, 1.2, 1.2});
  }

  const double steps = sort_steps_per_cluster * size.x / shape.box_cells.x / cluster_width;
  shape.fine_bits = std::min(bits_for(static_cast<std::int64_t>(std::min(steps, 0x1p30))),
                             max_key_bits - bits_for(shape.cell_count()));
  return shape;
}

}  // namespace tessera
