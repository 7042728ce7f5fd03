// One thread takes one particle, in the host's order.

#include "integrate/rotation.h"

#include "integrate/free_rotation.h"
#include "runtime/kernel.h"

namespace tessera {

namespace {

struct UpdateRotors {
  AtomStore::View atoms;
  RotorUpdate update;

  TESSERA_DEVICE void operator()(int host) const {
    const AtomProperties properties = load(atoms.properties + host);
    if ((properties.groups & update.group) == 0) return;
    Rotor& stored = atoms.rotors[host];
    Rotor rotor = stored;
    if (update.scale != nullptr) rotor.angular_momentum = rotor.angular_momentum * *update.scale;
    rotor.angular_momentum += rotor.torque * update.kick;
    stored.angular_momentum = rotor.angular_momentum;
    if (update.turn == 0) return;
    const FreeRotation rotation{rotor.angular_momentum, rotor.inertia(properties.mass)};
    stored.orientation = rotation.by_extrapolation(rotor.orientation, update.turn).orientation;
  }
};

}  // namespace

void update_rotors(Stream& stream, const System& system, const RotorUpdate& update) {
  for_each(stream, system.atoms.count(), UpdateRotors{system.atoms.view(), update});
}

}  // namespace tessera
