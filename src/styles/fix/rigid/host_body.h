#pragma once

#include "lib/rigid/body.h"
#include "lib/runtime/vector_at.h"
#include "lmptype.h"

namespace tessera {

// Where LAMMPS keeps one rigid body.
struct HostBody {
  double *centre, *velocity, *orientation, *axes[3], *spin, *angular_momentum, *force, *torque;
  // The momentum that goes with the orientation. Where there is one, it outranks the angular one.
  double* conjugate_momentum;
  LAMMPS_NS::imageint* image;
  const double* inertia;
  double mass;

  RigidBody read(const Box& box, int key, int owner, unsigned ignored) const;
  void write(const Box& box, const RigidBody& body) const;
};

}  // namespace tessera
