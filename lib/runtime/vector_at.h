// Converts between Vec3d and LAMMPS's arrays of three doubles.
#pragma once

#include "lib/runtime/vec.h"

namespace tessera {

TESSERA_HOST_DEVICE Vec3d vector_at(const double* values) {
  return {values[0], values[1], values[2]};
}

inline void store_vector(Vec3d vector, double* to) {
  for (int axis = 0; axis < 3; ++axis) to[axis] = vector[axis];
}

}  // namespace tessera
