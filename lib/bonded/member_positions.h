#pragma once

#include "lib/bonded/topology.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// Where each member is, relative to the first.
template <int count>
TESSERA_DEVICE void locate_members(const AtomStore::View& atoms, const Members& members,
                                   Placement placement, Vec3d (&relative)[count]) {
  const Vec3d first = load(atoms.position + members.atom[0]);
  relative[0] = {};
#pragma unroll
  for (int k = 1; k < count; ++k) relative[k] = load(atoms.position + members.atom[k]) - first;
  if (!placement.crosses_boundary()) return;
#pragma unroll
  for (int k = 1; k < count; ++k) relative[k] += atoms.box->translation(placement.shift(k));
}

// Gives a group's atoms and their relative positions, unless the returned placement is skipped.
template <int count>
TESSERA_DEVICE Placement locate_group(const AtomStore::View& atoms, const Topology::View& topology,
                                      int group, int (&member)[count], Vec3d (&relative)[count]) {
  const int entry = group * entries_of(count);
  const Members members = load(topology.members + entry);
  const Placement placement = load(topology.placements + entry);
  if (placement.is_skipped()) return placement;
  constexpr int in_entry = min(count, max_members);
  Vec3d at[in_entry];
  locate_members(atoms, members, placement, at);
#pragma unroll
  for (int k = 0; k < in_entry; ++k) {
    member[k] = members.atom[k];
    relative[k] = at[k];
  }
  if constexpr (count > max_members) {
    int ends[2];
    Vec3d span[2];
    if (locate_group(atoms, topology, entry + 1, ends, span).is_skipped()) {
      return Placement::skipped();
    }
    member[max_members] = ends[1];
    relative[max_members] = span[1];
  }
  return placement;
}

}  // namespace tessera
