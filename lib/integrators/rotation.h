#pragma once

#include "lib/atoms/particles.h"
#include "lib/atoms/system.h"

namespace tessera {

// How the dipoles of spheres follow their spins.
enum class DipoleUpdate { none, euler, splitting };

// How an integrator rotates its particles. The last two are for spheres.
struct Rotation {
  Particles particles = Particles::points;
  double inertia = 0;  // over m r^2
  DipoleUpdate dipoles = DipoleUpdate::none;
};

// One update of a group's ellipsoids: scale the angular momentum, kick it, then rotate.
struct RotorUpdate {
  int group;
  const double* scale;  // a thermostat's factor, on the device; or null
  double kick;          // times the torque
  double dt;            // the time to rotate for
};

// Scales and kicks one ellipsoid of a group, which may be none. In a small system a kernel's launch
// costs more than this, so the integrators' atom kernels do it on the side.
TESSERA_DEVICE void kick_rotor(const AtomStore::View& atoms, int host, int group, double scale,
                               double kick) {
  if (group == 0 || host >= atoms.count) return;
  Vec3d momentum = atoms.rotors.angular_momentum[host] * scale;
  if (kick != 0) momentum += atoms.rotors.torque[host] * kick;
  if (group == all_atoms || (atoms.groups[atoms.store_index[host]] & group) != 0)
    atoms.rotors.angular_momentum[host] = momentum;
}

void update_rotors(Stream& stream, const System& system, const RotorUpdate& update);
// Follows the first half kick of a group's spheres. It queues nothing for DipoleUpdate::none.
void turn_dipoles(Stream& stream, const System& system, int group, DipoleUpdate scheme, double dt);

}  // namespace tessera
