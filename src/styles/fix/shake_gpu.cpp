#include "src/styles/fix/shake_gpu.h"

#include <algorithm>

#include "atom.h"

namespace tessera {

StepAction& ShakeGPU::send_state() {
  action().configure({time_step(), tolerance, max_iter, thermo_virial != 0});
  update_topology();
  return action();
}

void ShakeGPU::update_topology() {
  action().update_clusters([&](int first_atom) { return read_clusters(first_atom); }, types_);
}

Request ShakeGPU::start_tallies(int eflag, int vflag) {
  ev_init(eflag, vflag);
  return FixOnDevice::start_tallies(eflag, vflag);
}

void ShakeGPU::end_step(LAMMPS_NS::bigint step) {
  if (step == next_output) stats();
}

int ShakeGPU::type_of(int atom_index) {
  const auto shape = static_cast<ClusterShape>(shake_flag[atom_index]);
  const int* constraint = shake_type[atom_index];
  std::array<double, 3> lengths{};
  for (int k = 0; k < members_of(shape) - 1; ++k) lengths[k] = bond_distance[constraint[k]];
  if (shape == ClusterShape::triangle) lengths[2] = angle_distance[constraint[2]];
  const auto [known, is_new] =
      type_numbers_.try_emplace({shape, lengths}, static_cast<int>(types_.size()));
  if (is_new) types_.push_back({shape, {lengths[0], lengths[1], lengths[2]}});
  return known->second;
}

// So that the lanes of a warp take the same path, clusters are in order of shape, and the copies
// that seldom act come last.
HostTopology ShakeGPU::read_clusters(int first_atom) {
  constexpr int shapes = 4;
  std::array<std::vector<int>, shapes + 1> holders;
  const bool copies = action().clusters_may_split();
  for (int i = first_atom; i < atom->nlocal; ++i) {
    if (shake_flag[i] == 0) continue;
    if (shake_atom[i][0] == atom->tag[i]) {
      holders[shake_flag[i] - 1].push_back(i);
    } else if (copies) {
      holders[shapes].push_back(i);
    }
  }
  HostTopology clusters;
  for (const std::vector<int>& batch : holders) {
    for (const int i : batch) {
      std::copy_n(shake_atom[i], members_of(static_cast<ClusterShape>(shake_flag[i])),
                  clusters.ids.emplace_back().id);
      clusters.holdings.push_back({i, type_of(i)});
    }
  }
  return clusters;
}

}  // namespace tessera
