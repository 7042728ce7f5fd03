#pragma once

#include "lib/atoms/spheres.h"
#include "lib/integrators/rotation.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// The angular velocities of an integrator's spheres, which its kernels advance together with their
// velocities. With the default values there are none.
struct Spins {
  Spheres spheres{};
  double inertia = 0;

  static Spins of(const System& system, const Rotation& rotation) {
    if (rotation.particles != Particles::spheres) return {};
    return {Spheres::of(system.atoms), rotation.inertia};
  }

  // What the torque adds to the angular velocity.
  TESSERA_DEVICE Vec3d kick(const AtomStore::View& atoms, int atom, double half_kick) const {
    const double moment = inertia * square(load(spheres.radius + atom)) * load(atoms.mass + atom);
    return atoms.rotors.torque[load(atoms.host_index + atom)] * (half_kick / moment);
  }

  TESSERA_DEVICE void scale_and_kick(const AtomStore::View& atoms, int atom, double scale,
                                     double half_kick) const {
    if (inertia == 0) return;
    Vec3d spin = spheres.angular_velocity[atom] * scale;
    if (half_kick != 0) spin += kick(atoms, atom, half_kick);
    spheres.angular_velocity[atom] = spin;
  }
};

}  // namespace tessera
