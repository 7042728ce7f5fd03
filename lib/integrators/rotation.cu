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
    const int atom = load(atoms.store_index + host);
    if (update.group != all_atoms && (load(atoms.groups + atom) & update.group) == 0) return;
    const Rotors& rotors = atoms.rotors;
    Vec3d momentum = rotors.angular_momentum[host];
    if (update.scale != nullptr) momentum = momentum * *update.scale;
    if (update.kick != 0) momentum += load(rotors.torque + host) * update.kick;
    rotors.angular_momentum[host] = momentum;
    if (update.dt == 0) return;
    const Rotor rotor = rotors.get(host);
    const FreeRotation rotation{momentum, rotor.inertia(load(atoms.mass + atom))};
    rotors.orientation[host] = rotation.by_extrapolation(rotor.orientation, update.dt).orientation;
  }
};

}  // namespace

void update_rotors(Stream& stream, const System& system, const RotorUpdate& update) {
  for_each(stream, system.atoms.count(), UpdateRotors{system.atoms.view(), update});
}

}  // namespace tessera
