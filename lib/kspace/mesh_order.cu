// One thread computes one atom's sort key, or finds where one patch starts in the sorted atoms.
#include "lib/kspace/mesh_order.h"

#include "lib/kspace/stencil.h"
#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

constexpr int side = MeshOrder::patch_side;
constexpr int cells_per_patch = side * side * side;

struct KeyByMeshCell {
  Mesh mesh;
  Vec3i patches;
  const Vec3d* position;
  std::uint32_t* keys;
  int* values;

  TESSERA_DEVICE void operator()(int atom) const {
    const Vec3i cell = MeshLocation::of(mesh, position[atom]).cell;
    const auto [x, y, z] = modulo(cell - mesh.home.first, mesh.size);
    const std::uint32_t patch = (z / side * patches.y + y / side) * patches.x + x / side;
    keys[atom] = patch * cells_per_patch + (z % side * side + y % side) * side + x % side;
    values[atom] = atom;
  }
};

struct FindPatchStarts {
  const std::uint32_t* keys;
  int atoms;
  int* patch_start;

  TESSERA_DEVICE void operator()(int patch) const {
    patch_start[patch] =
        lower_bound(keys, atoms, static_cast<std::uint32_t>(patch) * cells_per_patch);
  }
};

}  // namespace

void MeshOrder::reserve(Stream& stream, Vec3i cells, int atoms) {
  patches_ = {divide_up(cells.x, side), divide_up(cells.y, side), divide_up(cells.z, side)};
  patch_start_.reserve(view().patch_count() + 1);
  sorter_.reserve(stream, atoms);
}

void MeshOrder::rebuild(Stream& stream, const Mesh& mesh, const AtomStore::View& atoms) {
  const int patches = view().patch_count();
  for_each(stream, atoms.count,
           KeyByMeshCell{mesh, patches_, atoms.position, sorter_.keys(), sorter_.values()});
  sorter_.sort(stream, bits_for(std::int64_t{patches} * cells_per_patch));
  for_each(stream, patches + 1,
           FindPatchStarts{sorter_.sorted_keys(), atoms.count, patch_start_.data()});
}

}  // namespace tessera
