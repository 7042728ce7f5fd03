// Cardinal B-splines: the weights with which an atom touches the mesh points around it.
#pragma once

#include <type_traits>

#include "lib/kspace/mesh.h"

namespace tessera {

// Calls `function` with the order as a compile-time constant.
template <int candidate = min_order, class Function>
void with_order(int order, Function&& function) {
  if (order == candidate) return function(std::integral_constant<int, candidate>{});
  if constexpr (candidate < max_order) with_order<candidate + 1>(order, function);
}

// The weights of `order` consecutive points, for an atom `fraction` of the way through its cell.
template <class Real, int order>
struct Spline {
  Real weight[order];

  static TESSERA_HOST_DEVICE Spline at(Real fraction) {
    if constexpr (order == 1) {
      return {{1}};
    } else {
      const auto lower = Spline<Real, order - 1>::at(fraction);
      Spline spline{};
      for (int k = 0; k < order - 1; ++k) {
        const Real share = lower.weight[k] * (Real{1} / (order - 1));
        const Real moved_up = (fraction + static_cast<Real>(order - 2 - k)) * share;
        spline.weight[k] += (static_cast<Real>(k + 1) - fraction) * share;
        spline.weight[k + 1] = moved_up;
      }
      return spline;
    }
  }

  static TESSERA_HOST_DEVICE Spline slope_at(Real fraction) {
    const auto lower = Spline<Real, order - 1>::at(fraction);
    Spline slope{};
    for (int k = 0; k < order - 1; ++k) {
      slope.weight[k] -= lower.weight[k];
      slope.weight[k + 1] = lower.weight[k];
    }
    return slope;
  }
};

// The mesh cell that an atom is in, and its place within that cell.
struct MeshLocation {
  Vec3i cell;  // may lie outside the mesh
  Vec3d fraction;

  static TESSERA_HOST_DEVICE MeshLocation of(const Mesh& mesh, Vec3d position) {
    const double centring = mesh.centring();
    const Vec3d at =
        mesh.box->fractional(position) * mesh.cells_per_box() + Vec3d{centring, centring, centring};
    const Vec3d cell{floor_as_cpu(at.x), floor_as_cpu(at.y), floor_as_cpu(at.z)};
    return {cell.as<int>(), at - cell};
  }

  // The first point of the stencil, moved by whole periods if it would leave the brick.
  TESSERA_HOST_DEVICE Vec3i first_point(const Mesh& mesh) const {
    const Brick& home = mesh.home;
    const auto along = [&](int axis) {
      const int index = cell[axis] - home.first[axis];
      const bool inside =
          index >= -Mesh::drift_cells && index < home.size[axis] + Mesh::drift_cells;
      return (inside ? index : modulo(index, mesh.size[axis])) - mesh.stencil_below();
    };
    return home.first + Vec3i{along(0), along(1), along(2)};
  }

 private:
  // The CPU rounds after adding this offset. Atoms on a lattice sit right on the cell edges, where
  // the choice of cell changes the slope of an order-2 spline.
  static TESSERA_HOST_DEVICE double floor_as_cpu(double value) {
    constexpr double offset = 16384;
    return std::floor(value + offset) - offset;
  }
};

}  // namespace tessera
