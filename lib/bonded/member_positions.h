#pragma once

#include "bonded/topology.h"
#include "runtime/kernel.h"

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

}  // namespace tessera
