#include "src/lammps/motion_fixes.h"

#include "atom.h"
#include "fix_move.h"
#include "fix_oneway.h"
#include "fix_ti_spring.h"
#include "lib/runtime/vector_at.h"

namespace tessera {

using namespace LAMMPS_NS;

// The CPU class leaves unset whatever its style does not use.
MoveMembers members_of_move(const Fix& move) {
  enum Style { linear, wiggle, rotate, variable, transrot };
  const auto& fix = static_cast<const FixMove&>(move);
  MoveMembers members{};
  members.first_step = fix.time_origin;
  members.variables = {fix.xvarstr,  fix.yvarstr,  fix.zvarstr,
                       fix.vxvarstr, fix.vyvarstr, fix.vzvarstr};
  const auto give = [&](int axis, int given, const double& value, Vec3d& vector) {
    if (given == 0) return;
    members.placed.set(axis, 1);
    members.driven.set(axis, 1);
    vector.set(axis, value);
  };
  if (fix.mstyle == linear || fix.mstyle == transrot) {
    give(0, fix.vxflag, fix.vx, members.velocity);
    give(1, fix.vyflag, fix.vy, members.velocity);
    give(2, fix.vzflag, fix.vz, members.velocity);
  }
  if (fix.mstyle == wiggle) {
    give(0, fix.axflag, fix.ax, members.amplitude);
    give(1, fix.ayflag, fix.ay, members.amplitude);
    give(2, fix.azflag, fix.az, members.amplitude);
    members.frequency = fix.omega_rotate;
  }
  if (fix.mstyle == rotate || fix.mstyle == transrot) {
    members.placed = members.driven = {1, 1, 1};
    members.centre = vector_at(fix.point);
    members.axis = vector_at(fix.runit);
    members.frequency = fix.omega_rotate;
    members.turns_particles =
        fix.angmom_flag + fix.theta_flag + fix.quat_flag + fix.atom->mu_flag != 0;
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (members.variables[axis] != nullptr) members.placed.set(axis, 1);
    if (members.variables[3 + axis] != nullptr) members.driven.set(axis, 1);
  }
  return members;
}

TiSpringMembers members_of_ti_spring(const Fix& ti_spring) {
  auto& fix = static_cast<FixTISpring&>(const_cast<Fix&>(ti_spring));
  return {fix.k, fix.lambda, fix.t0 + fix.t_equil, &fix.espring, fix.xoriginal};
}

std::optional<Vec3d> direction_of_oneway(const Fix& oneway) {
  constexpr int axis_bits = 3, minus_bit = 4;
  const int code = static_cast<const FixOneWay&>(oneway).direction;
  if (code < 0) return std::nullopt;
  Vec3d direction{};
  direction.set(code & axis_bits, (code & minus_bit) != 0 ? -1 : 1);
  return direction;
}

}  // namespace tessera
