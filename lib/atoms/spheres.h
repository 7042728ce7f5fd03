#pragma once

#include "lib/atoms/atom_store.h"
#include "lib/atoms/particle_fields.h"

namespace tessera {

// What kernels need of finite spheres, in store order. An array is null unless the atom style has
// it. The torques are those of the rotors, in host order.
struct Spheres {
  static constexpr double ball_inertia = 0.4;  // over m r^2

  const double* radius;
  Vec3d* angular_velocity;
  Vec4<double>* dipole;

  static Spheres of(const AtomStore& atoms) {
    return {atoms.data(field::radius), atoms.data(field::angular_velocity),
            atoms.data(field::dipole)};
  }

  // Whether the atom can spin, unlike a point among spheres.
  TESSERA_DEVICE bool is_finite(int atom) const {
    return angular_velocity != nullptr && radius[atom] > 0;
  }
};

}  // namespace tessera
