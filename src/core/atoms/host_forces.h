#pragma once

#include <algorithm>

#include "atom_vec.h"
#include "src/core/atoms/host_fields.h"
#include "src/core/host_threads.h"

namespace tessera {

// Whether the atom style has forces that the device knows nothing of, such as a magnetic one.
inline bool has_host_only_forces(const LAMMPS_NS::Atom& atom) {
  return atom.avec->forceclearflag != 0;
}

// Of the owned atoms and the ghosts.
inline void clear_host_forces(LAMMPS_NS::Atom& atom, const HostThreads& threads) {
  const int count = atom.nlocal + atom.nghost;
  if (count == 0) return;
  threads.for_each_piece(count, [&](int begin, int end) {
    for (Vec3d* vectors : {as_vectors(atom.f), as_vectors(atom.torque)}) {
      if (vectors != nullptr) std::fill(vectors + begin, vectors + end, Vec3d{});
    }
  });
  if (atom.avec->forceclearflag != 0) atom.avec->force_clear(0, count * sizeof(double));
}

}  // namespace tessera
