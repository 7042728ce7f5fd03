#pragma once

#include <algorithm>
#include <cstdint>

#include "runtime/tuning.h"

namespace tessera {

// How the host's threads share the atoms.
struct Pieces {
  explicit Pieces(int atoms)
      : atoms(atoms),
        count(std::clamp(atoms / tuning::atoms_per_host_thread, 1, tuning::max_host_threads)) {}

  int begin(int piece) const { return static_cast<int>(std::int64_t{atoms} * piece / count); }
  int end(int piece) const { return begin(piece + 1); }

  int atoms;
  int count;
};

}  // namespace tessera
