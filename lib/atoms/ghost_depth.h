#pragma once

#include "lib/atoms/atom_store.h"
#include "lib/atoms/particle_fields.h"
#include "lib/atoms/ranges.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// Device code that says which of an atom's images must exist, on its own rank or another. A pair
// with a large atom is listed where the other atom is owned, so only large atoms have deep ghosts.
class GhostDepth {
 public:
  struct Images {
    double reach;
    Shell shell;
  };

  GhostDepth(const AtomStore& atoms, const Ranges& ranges, Shell shell)
      : ranges_(ranges),
        shell_(shell),
        types_(atoms.data(field::type)),
        radii_(ranges.adds_radius ? atoms.data(field::radius) : nullptr) {}

  TESSERA_DEVICE Images of(int atom) const {
    Images images{ranges_.short_reach(), shell_};
    if (radii_ != nullptr) images.reach = min(images.reach + radii_[atom], ranges_.reach());
    const double* cutoffs = ranges_.large_cutoffs;
    const double large = cutoffs != nullptr ? load(cutoffs + types_[atom]) : 0;
    if (large > 0) images = {max(images.reach, large + ranges_.skin), Shell::full};
    return images;
  }

 private:
  Ranges ranges_;
  Shell shell_;
  const int* types_;
  const double* radii_;
};

}  // namespace tessera
