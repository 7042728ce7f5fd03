#pragma once

#include "lib/external/per_atom_action.h"

namespace tessera {

// How far a rigid rotation has come on one step.
struct Turning {
  Vec3d centre, axis;  // the axis is a unit vector
  double rate;         // 0 if there is no rotation
  double cosine, sine;
};

// Where fix move puts an atom on one step, relative to the unwrapped position that it carries. An
// axis along which neither the position nor the velocity is given is integrated as by fix nve.
struct FollowPath {
  static constexpr Hook hook = Hook::initial_integrate;
  static constexpr int sum_count = 0;
  static constexpr bool takes_formulas = true;  // for the displacement and the velocity
  Vec3d placed, driven;  // 1 where the position, or the velocity, is given, and otherwise 0
  Vec3d displacement, velocity;
  Turning turning;
  TimeStep step;

  TESSERA_HOST_DEVICE Vec3d free_axes() const { return Vec3d{1, 1, 1} - max(placed, driven); }

  template <class Atom>
  TESSERA_DEVICE void act(Atom& atom) const {
    Vec3d target = atom.carried();
    Vec3d new_velocity = atom.arguments(3, velocity);
    if (turning.rate != 0) {
      const Vec3d arm = target - turning.centre;
      const Vec3d along = turning.axis * dot(arm, turning.axis);
      const Vec3d across = arm - along;
      const Vec3d turned = across * turning.cosine + cross(turning.axis, across) * turning.sine;
      target = turning.centre + along + turned;
      new_velocity += cross(turning.axis, turned) * turning.rate;
      if (atom.has_spin() && atom.radius() > 0) atom.spin() = turning.axis * turning.rate;
    }
    if (driven != Vec3d{1, 1, 1}) {
      const Vec3d kick = atom.force() * (step.half_kick() / atom.mass());
      new_velocity =
          replace_along(driven, atom.velocity() + replace_along(placed, kick, {}), new_velocity);
    }
    const Vec3d old = atom.position();
    target = replace_along(placed, old + new_velocity * step.dt,
                           target + atom.arguments(0, displacement));

    // The atom stays in its periodic image, so that the lists see a small move.
    const Box& box = atom.box();
    const Vec3d cells = box.inverse_cell * (target - old) * box.periodic.template as<double>();
    atom.set_position(target -
                      box.cell * Vec3d{std::rint(cells.x), std::rint(cells.y), std::rint(cells.z)});
    atom.set_velocity(new_velocity);
  }
};

// Fix move: follows a path, and gives the free axes their second half kick.
class PrescribedMotion final : public PerAtomAction<FollowPath> {
 public:
  using PerAtomAction::PerAtomAction;

  void kick_along(Vec3d free_axes, TimeStep step) {
    free_axes_ = free_axes;
    step_ = step;
  }
  void final_integrate(Stream& stream, Accumulators accumulators) override;

 private:
  Vec3d free_axes_{};
  TimeStep step_{};
};

}  // namespace tessera
