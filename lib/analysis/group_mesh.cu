// FindExtent: a thread takes one atom. MultiplySpectra: a thread takes one point of the half
// spectrum.
#include "lib/analysis/group_mesh.h"

#include <climits>

#include "lib/force/add_sums.h"
#include "lib/kspace/influence.h"
#include "lib/kspace/spread.h"
#include "lib/kspace/stencil.h"

namespace tessera {
namespace {

constexpr int no_cell = -INT_MAX;

struct FindExtent {
  static constexpr int block_size = 128;
  Mesh mesh;
  AtomStore::View atoms;
  int* extent;  // the highest cell along each axis, and then minus the lowest

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = min(thread.global_index(), atoms.count - 1);
    const Vec3i cell = MeshLocation::of(mesh, atoms.position[atom]).cell;
#pragma unroll
    for (int face = 0; face < 6; ++face) {
      const int along = max(cell[face % 3], no_cell);
      const int furthest = warp_max(thread, face < 3 ? along : -along);
      if (thread.lane() == 0) atomic_max(extent + face, furthest);
    }
  }
};

struct MultiplySpectra {
  static constexpr int block_size = 128;
  Influence<double> influence;
  Brick block;
  const Complex<double>*first, *second;
  Accumulator* sums;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int point = thread.global_index();
    GroupInteraction part{};
    if (point < block.points()) {
      const Vec3i index = block.first + unflatten(point, block.size);
      const Mesh& mesh = influence.mesh;
      const auto response = influence.symmetric_response(index);
      const Complex<double> a = load(first + point);
      const Complex<double> b = load(second + point);
      const bool has_mirror = index.x > 0 && 2 * index.x < mesh.size.x;
      part = GroupInteraction{response.potential * (a.re * b.re + a.im * b.im) / 2,
                              response.gradient * (mesh.g_ewald * (a.re * b.im - a.im * b.re))} *
             ((has_mirror ? 2 : 1) * mesh.potential_unit() * mesh.charge_unit);
    }
    add_sums(thread, sums, AnalysisSums::of(part));
  }
};

}  // namespace

GroupMesh::GroupMesh(System& system)
    : system_(system),
      order_(system.device),
      extent_(system.device, "analysis"),
      modes_(system.device, "analysis"),
      brick_(system.device, "analysis"),
      spectra_(system.device, "analysis"),
      sums_(system) {}

Brick GroupMesh::occupied_cells(const Mesh& mesh, const AtomStore::View& atoms) {
  Brick cells{{}, mesh.size};
  if (!system_.ranks.several()) return cells;
  if (atoms.count == 0) return {};
  extent_.upload(system_.stream, std::vector<int>(6, no_cell));
  launch_threads(system_.stream, atoms.count, FindExtent{mesh, atoms, extent_.data()});
  const std::vector<int> extent = extent_.download(system_.stream, 6);
  for (int axis = 0; axis < 3; ++axis) {
    const int first = -extent[3 + axis];
    const std::int64_t size = std::int64_t{extent[axis]} - first + 1;
    if (size >= mesh.size[axis]) continue;
    cells.first.set(axis, first);
    cells.size.set(axis, static_cast<int>(size));
  }
  return cells;
}

void GroupMesh::plan(const Mesh& mesh) {
  if (!transform_ || mesh.size != planned_.size || mesh.order != planned_.order) {
    transform_.reset();
    modes_.upload(system_.stream, tabulate_modes(mesh.size, mesh.order));
    transform_ = system_.ranks.several() ? make_slab_transform<double>(system_, mesh)
                                         : make_whole_transform<double>(system_, mesh);
    planned_ = static_cast<const MeshSettings&>(mesh);
  }
  brick_.reserve(mesh.brick().points());
  spectra_.reserve(std::size_t{2} * transform_->spectrum().points());
  transform_->plan(system_.stream, system_.ranks.gather(mesh.brick()));
}

GroupInteraction GroupMesh::interaction(const MeshSettings& settings, const GroupCharges& charges) {
  Stream& stream = system_.stream;
  const AtomStore::View atoms = charges.store().view();
  Mesh mesh{settings, atoms.box, charge_unit_of(charges.store()), {}};
  mesh.home = occupied_cells(mesh, atoms);
  plan(mesh);
  order_.reserve(stream, mesh.home.size, atoms.count);

  system_.timer.time(stream, "analysis", [&] {
    order_.rebuild(stream, mesh, atoms);
    const Brick block = transform_->spectrum();
    Complex<double>* spectrum = nullptr;
    for (int group = 0; group < charges.distinct_groups(); ++group) {
      spectrum = spectra_.data() + std::int64_t{group} * block.points();
      brick_.zero(stream, mesh.brick().points());
      spread_charges<double>(stream, system_, mesh, order_.view(),
                             {charges.of_group(group), atoms.position, nullptr}, brick_.data());
      transform_->post(stream, mesh, brick_.data());
      transform_->forward(stream, mesh, brick_.data(), spectrum);
    }
    launch_threads(stream, block.points(),
                   MultiplySpectra{Influence<double>::of(mesh, modes_.data()), block,
                                   spectra_.data(), spectrum, sums_.cleared()});
  });
  return charges.corrected(sums_.total_interaction(), settings);
}

}  // namespace tessera
