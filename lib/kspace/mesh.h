#pragma once

#include "lib/kspace/long_range.h"

namespace tessera {

inline constexpr int min_order = 2;
inline constexpr int max_order = 7;

struct MeshSettings : SumSettings {
  Vec3i size;
  int order;
  bool analytic_gradient;  // diff ad rather than ik

  // An atom's cell is floor(fractional position * cells_per_box() + centring()).
  TESSERA_HOST_DEVICE Vec3d cells_per_box() const {
    return {1.0 * size.x, 1.0 * size.y, size.z / slab_factor};
  }
  TESSERA_HOST_DEVICE double centring() const { return order % 2 == 1 ? 0.5 : 0.0; }
};

// A block of mesh points or cells. It may reach past the mesh, into its periodic images.
struct Brick {
  Vec3i first;
  Vec3i size;

  TESSERA_HOST_DEVICE int points() const { return size.x * size.y * size.z; }
  TESSERA_HOST_DEVICE int index(Vec3i point) const {
    const Vec3i at = point - first;
    return (at.z * size.y + at.y) * size.x + at.x;
  }
};

TESSERA_HOST_DEVICE Vec3i unflatten(int index, Vec3i size) {
  return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

// The PPPM mesh as kernels see it, and the brick of it that this rank's atoms touch. Charges are in
// units of the largest, and wave vectors of g_ewald, so that float holds them in all unit systems.
struct Mesh : MeshSettings {
  // Between rebuilds an atom may drift this many cells and stay on the fast path.
  static constexpr int drift_cells = 1;

  const Box* box;  // on the device
  double charge_unit;
  Brick home;  // the cells that this rank's atoms were in at the rebuild

  TESSERA_HOST_DEVICE int points() const { return size.x * size.y * size.z; }
  TESSERA_HOST_DEVICE Vec3i spectrum_size() const { return {size.x / 2 + 1, size.y, size.z}; }
  // A stencil starts this many points below its atom's cell.
  TESSERA_HOST_DEVICE int stencil_below() const { return (order - 1) / 2; }

  // The home cells with ghost layers, so that no stencil wraps around.
  TESSERA_HOST_DEVICE Brick brick() const {
    if (home.points() == 0) return {};
    const int below = stencil_below() + drift_cells;
    const int extra = order - 1 + 2 * drift_cells;
    return {home.first - Vec3i{below, below, below}, home.size + Vec3i{extra, extra, extra}};
  }

  // The energy of a unit charge in a unit mesh potential. With ik the CPU cuts 4 pi to nine digits.
  TESSERA_HOST_DEVICE double potential_unit() const {
    return (analytic_gradient ? 4 * pi : 12.5663706) * coulomb_constant * charge_unit /
           (square(g_ewald) * cell_volume(*box));
  }
};

}  // namespace tessera
