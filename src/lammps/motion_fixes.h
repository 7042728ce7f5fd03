// What the fixes that move and steer atoms keep private.
#pragma once

#include <array>
#include <optional>

#include "fix.h"
#include "lib/runtime/vec.h"

namespace tessera {

// The path of fix move, as the sum of its parts. Those that its style lacks are zero.
struct MoveMembers {
  Vec3d placed, driven;  // 1 where the position, or the velocity, is given
  Vec3d velocity, amplitude;
  Vec3d centre, axis;
  double frequency;  // angular, of the wiggle or the rotation
  bool turns_particles;
  LAMMPS_NS::bigint first_step;
  // The displacement's and then the velocity's; null where there is none.
  std::array<const char*, 6> variables;
};
MoveMembers members_of_move(const LAMMPS_NS::Fix& move);

struct TiSpringMembers {
  double stiffness, lambda;
  LAMMPS_NS::bigint first_step;  // on which it acts
  double* energy;
  double** sites;
};
TiSpringMembers members_of_ti_spring(const LAMMPS_NS::Fix& ti_spring);

// A unit vector. Nothing if the fix was given none of the directions that it knows.
std::optional<Vec3d> direction_of_oneway(const LAMMPS_NS::Fix& oneway);

}  // namespace tessera
