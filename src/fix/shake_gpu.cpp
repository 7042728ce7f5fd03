#include "fix/shake_gpu.h"

#include <array>
#include <map>

#include "atom.h"
#include "bonded/topology_reader.h"

namespace tessera {

StepAction& ShakeGPU::send_state() {
  action().configure({time_step(), tolerance, max_iter, thermo_virial != 0});
  if (!action().has_current_clusters()) load_clusters();
  return action();
}

Request ShakeGPU::start_tallies(int eflag, int vflag) {
  ev_init(eflag, vflag);
  return FixOnDevice::start_tallies(eflag, vflag);
}

void ShakeGPU::end_step(LAMMPS_NS::bigint step) {
  if (step == next_output) stats();
}

// Shape by shape, so that the lanes of a warp take the same path.
void ShakeGPU::load_clusters() {
  TopologyReader reader(*lmp);
  std::vector<ClusterType> types;
  for (const ClusterShape shape : {ClusterShape::triangle, ClusterShape::three_bonds,
                                   ClusterShape::two_bonds, ClusterShape::one_bond}) {
    const bool triangle = shape == ClusterShape::triangle;
    const int members = triangle ? 3 : static_cast<int>(shape);
    std::map<std::array<double, 3>, int> type_of;
    for (int entry = 0; entry < nlist; ++entry) {
      // A cluster across the boundary is listed once for each of its images.
      const int owner = list[entry];
      if (shake_flag[owner] != static_cast<int>(shape) || closest_list[entry][0] >= atom->nlocal)
        continue;
      std::array<double, 3> lengths{};
      for (int k = 0; k < members - 1; ++k) lengths[k] = bond_distance[shake_type[owner][k]];
      if (triangle) lengths[2] = angle_distance[shake_type[owner][2]];
      const auto [type, is_new] = type_of.try_emplace(lengths, static_cast<int>(types.size()));
      if (is_new) types.push_back({shape, {lengths[0], lengths[1], lengths[2]}});
      reader.add(closest_list[entry], members, type->second);
    }
  }
  action().load(reader.topology(), types);
}

}  // namespace tessera
