#pragma once

#include "lib/rigid/body.h"
#include "lib/runtime/vector_at.h"
#include "lmptype.h"

namespace tessera {

// Points to where LAMMPS keeps one rigid body, and converts it to and from a RigidBody.
struct HostBody {
  double *centre, *velocity, *orientation, *axes[3], *spin, *angular_momentum, *force, *torque;
  // Conjugate to the orientation; may be null. If not, it is read instead of `angular_momentum`.
  double* conjugate_momentum;
  LAMMPS_NS::imageint* image;
  const double* inertia;
  double mass;

  RigidBody read(const Box& box, int key, int owner, unsigned ignored) const;
  void write(const Box& box, const RigidBody& body) const;
};

}  // namespace tessera
