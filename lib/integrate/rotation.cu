// One thread takes one particle, in the host's order.

#include "integrate/rotation.h"

#include "runtime/kernel.h"

namespace tessera {

namespace {

struct UpdateRotors {
  AtomStore::View atoms;
  RotorUpdate update;

  // Richardson extrapolation from one Euler step and two of half the length, as on the CPU.
  TESSERA_DEVICE Quaternion turned(const Rotor& rotor, Vec3d inertia) const {
    const auto rate = [&](const Quaternion& at) {
      const Frame<double> axes = at.frame();
      const Vec3d spin = axes.to_lab(rotor.body_spin(axes, inertia));
      return Quaternion{-dot(spin, at.v), spin * at.w + cross(spin, at.v)} * 0.5;
    };
    const Quaternion start = rotor.orientation;
    const Quaternion first_rate = rate(start);
    const Quaternion whole = (start + first_rate * update.turn).normalized();
    const Quaternion half = (start + first_rate * (update.turn / 2)).normalized();
    const Quaternion halves = (half + rate(half) * (update.turn / 2)).normalized();
    return (halves * 2 + whole * -1).normalized();
  }

  TESSERA_DEVICE void operator()(int host) const {
    const AtomProperties properties = load(atoms.properties + host);
    if ((properties.groups & update.group) == 0) return;
    Rotor& stored = atoms.rotors[host];
    Rotor rotor = stored;
    if (update.scale != nullptr) rotor.angular_momentum = rotor.angular_momentum * *update.scale;
    rotor.angular_momentum += rotor.torque * update.kick;
    stored.angular_momentum = rotor.angular_momentum;
    if (update.turn != 0) stored.orientation = turned(rotor, rotor.inertia(properties.mass));
  }
};

}  // namespace

void update_rotors(Stream& stream, const System& system, const RotorUpdate& update) {
  for_each(stream, system.atoms.count(), UpdateRotors{system.atoms.view(), update});
}

}  // namespace tessera
