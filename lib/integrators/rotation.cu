// One thread takes one particle, in the host's order.
#include "lib/integrators/rotation.h"

#include "lib/integrators/free_rotation.h"
#include "lib/runtime/kernel.h"

namespace tessera {

namespace {

struct UpdateRotors {
  AtomStore::View atoms;
  RotorUpdate update;

  TESSERA_DEVICE void operator()(int host) const {
    // All loads come first: in a small system their latency is the kernel's whole time.
    const Rotors& rotors = atoms.rotors;
    const bool of_group = update.group != all_atoms;
    const bool turns = update.dt != 0;
    const int atom = of_group || turns ? load(atoms.store_index + host) : 0;
    Rotor rotor{};
    rotor.angular_momentum = rotors.angular_momentum[host];
    if (update.kick != 0) rotor.torque = load(rotors.torque + host);
    if (turns) {
      rotor.orientation = rotors.orientation[host];
      rotor.shape = load(rotors.shape + host);
    }
    const double scale = update.scale != nullptr ? *update.scale : 1;
    const double mass = turns ? load(atoms.mass + atom) : 0;
    if (of_group && (load(atoms.groups + atom) & update.group) == 0) return;

    const Vec3d momentum = rotor.angular_momentum * scale + rotor.torque * update.kick;
    rotors.angular_momentum[host] = momentum;
    if (!turns) return;
    const FreeRotation rotation{momentum, rotor.inertia(mass)};
    rotors.orientation[host] = rotation.by_extrapolation(rotor.orientation, update.dt).orientation;
  }
};

}  // namespace

void update_rotors(Stream& stream, const System& system, const RotorUpdate& update) {
  for_each(stream, system.atoms.count(), UpdateRotors{system.atoms.view(), update});
}

}  // namespace tessera
