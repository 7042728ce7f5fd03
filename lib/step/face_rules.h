#pragma once

#include "lib/atoms/box.h"

namespace tessera {

// What the faces of a box that is not periodic do at a rebuild: LAMMPS's `boundary`.
struct FaceRules {
  // The lower or the upper face along each axis.
  struct Side {
    Vec3i wraps{};
    // A face that wraps comes no further in than this. Opposite one, a fixed face lies here.
    Vec3d limit{};
  };

  Side lower, upper;
  Vec3d margin{};  // between the outermost atom and a face that wraps

  TESSERA_HOST_DEVICE bool wraps(int axis) const {
    return lower.wraps[axis] + upper.wraps[axis] != 0;
  }
  bool wraps() const { return lower.wraps + upper.wraps != Vec3i{}; }
};

}  // namespace tessera
