#pragma once

#include "lib/runtime/vec.h"

namespace tessera {

// Which images exist as ghosts. A half shell holds one of each two opposite images, which is all
// that a list with each pair once needs.
enum class Shell { none, half, full };

// The largest force cutoff and the skin, which set how far ghosts and neighbour lists reach.
struct Ranges {
  double cutoff = 0;
  double skin = 0;
  // Whether an atom more than a box length outside a periodic box is an error.
  bool forbid_runaways = true;
  // How far an atom may stray from its rank's subdomain. With none, each rebuild needs a migration.
  double leeway = 0;
  // With a few large particles, the ghosts of the rest reach only to a shorter cutoff; see
  // ghost_depth.h. It is negative if there is none.
  double short_cutoff = -1;
  // On the device: the longest cutoff of each large type, and 0 for the others. May be null.
  const double* large_cutoffs = nullptr;
  // Whether the short cutoff leaves out each particle's own radius.
  bool adds_radius = false;

  TESSERA_HOST_DEVICE double reach() const { return cutoff + skin; }
  TESSERA_HOST_DEVICE double short_reach() const {
    return (short_cutoff < 0 ? cutoff : short_cutoff) + skin;
  }

  bool operator==(const Ranges& b) const {
    return cutoff == b.cutoff && skin == b.skin && forbid_runaways == b.forbid_runaways &&
           leeway == b.leeway && short_cutoff == b.short_cutoff &&
           large_cutoffs == b.large_cutoffs && adds_radius == b.adds_radius;
  }
};

}  // namespace tessera
