#pragma once

#include "lmptype.h"
#include "rigid/body.h"

namespace tessera {

// Where LAMMPS keeps one rigid body.
struct HostBody {
  double *centre, *velocity, *orientation, *axes[3], *spin, *angular_momentum, *force, *torque;
  // The momentum that goes with the orientation. Where there is one, it outranks the angular one.
  double* conjugate_momentum;
  LAMMPS_NS::imageint* image;
  const double* inertia;
  double mass;

  RigidBody read(int key, int owner, unsigned ignored) const;
  void write(const RigidBody& body) const;
};

inline Vec3d vector_at(const double* values) { return {values[0], values[1], values[2]}; }

inline void store(Vec3d vector, double* to) {
  for (int axis = 0; axis < 3; ++axis) to[axis] = vector[axis];
}

}  // namespace tessera
