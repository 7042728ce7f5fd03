#pragma once

#include "lib/atoms/box.h"
#include "lib/atoms/rotor.h"

namespace tessera {

struct alignas(16) Wrench {
  Vec3d force;
  Vec3d torque;
};

// What a body's atoms need of it.
struct alignas(16) Pose {
  Quaternion orientation;
  // The centre of mass, in fractional coordinates, so that it follows whatever stretches the box.
  Vec3d centre;
  Vec3d velocity;
  Vec3d spin;
  Vec3i image;
};

TESSERA_HOST_DEVICE Vec3d centre_in(const Box& box, Vec3d fractional) {
  Vec3d centre = box.lo + box.cell * fractional;
  if (box.dimension == 2) centre.z = 0;
  return centre;
}

// One body's state on the device. HostBody converts it to and from LAMMPS's.
struct RigidBody {
  Pose pose;
  Wrench load;
  Vec3d angular_momentum;
  Vec3d inertia;
  double mass;
  int key;    // the ID of its owner atom, or its number from 1 if it has none
  int owner;  // that atom's host index
  // A bit for each component of the force, and then of the torque, that does not act.
  unsigned ignored;

  TESSERA_HOST_DEVICE Wrench acting(const Wrench& all) const {
    const auto keep = [](Vec3d v, unsigned bits) {
      return Vec3d{(bits & 1) != 0 ? 0 : v.x, (bits & 2) != 0 ? 0 : v.y, (bits & 4) != 0 ? 0 : v.z};
    };
    return {keep(all.force, ignored), keep(all.torque, ignored >> 3)};
  }
};

// An atom's place in its body.
struct alignas(16) Member {
  static constexpr int none = -1;
  // As in LAMMPS, whose image flags wrap around.
  static constexpr int image_bits = 10;
  static constexpr int image_period = 1 << image_bits;

  Vec3d offset;  // along the body's axes
  int body;
  int image;

  static TESSERA_HOST_DEVICE int pack(Vec3i image) {
    const Vec3i field = modulo(image, {image_period, image_period, image_period});
    return field.x | field.y << image_bits | field.z << 2 * image_bits;
  }

  // The box lengths that bring the atom to its body.
  TESSERA_HOST_DEVICE Vec3i shift_to(Vec3i body_image) const {
    const auto along = [&](int axis) {
      const int difference = (image >> axis * image_bits) - body_image[axis];
      return ((difference + image_period / 2) & (image_period - 1)) - image_period / 2;
    };
    return {along(0), along(1), along(2)};
  }
};

}  // namespace tessera
