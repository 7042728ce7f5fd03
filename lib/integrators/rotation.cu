// One thread takes one particle: an ellipsoid in the host's order, or a dipole in the store's.
#include "lib/integrators/rotation.h"

#include "lib/atoms/spheres.h"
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

// A dipole's own axes, with the moment along z, and its spin in those. It turns about one axis
// after another, by Cayley's approximation (Dullweber, Leimkuhler and McLachlan, 1997).
class DipoleFrame {
 public:
  // The shortest rotation from the lab's z to the unit vector. Half a turn has no axis, and the CPU
  // then takes an inversion.
  TESSERA_DEVICE DipoleFrame(Vec3d unit, Vec3d spin) {
    const double tilt_sq = square(unit.x) + square(unit.y);
    if (tilt_sq != 0) {
      const double bend = (1 - unit.z) / tilt_sq;
      const double shear = -bend * unit.x * unit.y;
      axes_ = {{1 - bend * square(unit.x), shear, -unit.x},
               {shear, 1 - bend * square(unit.y), -unit.y},
               {unit.x, unit.y, 1 - bend * tilt_sq}};
    } else {
      const double sign = 1 / unit.z;
      axes_ = {{sign, 0, 0}, {0, sign, 0}, {0, 0, sign}};
    }
    spin_ = axes_.to_body(spin);
  }

  TESSERA_DEVICE void advance(double time) {
    turn(spin_.x * time / 2, axes_.y, axes_.z, spin_.y, spin_.z);
    turn(spin_.y * time / 2, axes_.z, axes_.x, spin_.z, spin_.x);
    turn(spin_.z * time, axes_.x, axes_.y, spin_.x, spin_.y);
    turn(spin_.y * time / 2, axes_.z, axes_.x, spin_.z, spin_.x);
    turn(spin_.x * time / 2, axes_.y, axes_.z, spin_.y, spin_.z);
  }

  TESSERA_DEVICE Vec3d direction() const { return axes_.z; }
  TESSERA_DEVICE Vec3d spin() const { return axes_.to_lab(spin_); }

 private:
  // Turns the two other axes, and the spin's components along them, in the CPU's senses.
  static TESSERA_DEVICE void turn(double angle, Vec3d& first, Vec3d& second, double& along_first,
                                  double& along_second) {
    const double half_sq = square(angle) / 4;
    const double cosine = (1 - half_sq) / (1 + half_sq);
    const double sine = angle / (1 + half_sq);
    const Vec3d axis = first;
    first = axis * cosine + second * sine;
    second = second * cosine - axis * sine;
    const double component = along_first;
    along_first = component * cosine - along_second * sine;
    along_second = along_second * cosine + component * sine;
  }

  Frame<double> axes_;
  Vec3d spin_;
};

struct TurnDipoles {
  Spheres spheres;
  const int* groups;
  int group;
  DipoleUpdate scheme;
  double dt;

  TESSERA_DEVICE void operator()(int atom) const {
    const Vec4<double> dipole = spheres.dipole[atom];
    const Vec3d spin = spheres.angular_velocity[atom];
    const double length = dipole.w;
    if ((load(groups + atom) & group) == 0 || !(length > 0)) return;
    if (scheme == DipoleUpdate::euler) {
      const Vec3d turned = dipole.xyz + cross(spin, dipole.xyz) * dt;
      spheres.dipole[atom] = {turned * (length / std::sqrt(norm_sq(turned))), length};
      return;
    }
    DipoleFrame frame(dipole.xyz * (1 / length), spin);
    frame.advance(dt);
    spheres.dipole[atom] = {frame.direction() * length, length};
    spheres.angular_velocity[atom] = frame.spin();
  }
};

}  // namespace

void update_rotors(Stream& stream, const System& system, const RotorUpdate& update) {
  for_each(stream, system.atoms.count(), UpdateRotors{system.atoms.view(), update});
}

void turn_dipoles(Stream& stream, const System& system, int group, DipoleUpdate scheme, double dt) {
  if (scheme == DipoleUpdate::none) return;
  const AtomStore& atoms = system.atoms;
  for_each(stream, atoms.count(),
           TurnDipoles{Spheres::of(atoms), atoms.view().groups, group, scheme, dt});
}

}  // namespace tessera
