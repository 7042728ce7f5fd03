#pragma once

#include "lib/atoms/particle_fields.h"
#include "lib/pair/remote_values.h"

namespace tessera {

// The dipoles of owned and remote atoms, and the torques on them. It is also the route field that
// takes the remote atoms' torques to their owners.
struct MemberDipoles {
  using Value = Vec3d;

  Vec4<double>* dipoles;
  Vec3d* torques;
  Vec3d* remote_torques;  // the store has no room for these
  int owned;

  static MemberDipoles of(const AtomStore& atoms, Vec3d* remote_torques) {
    return {atoms.data(field::dipole), atoms.data(field::torque), remote_torques, atoms.count()};
  }

  TESSERA_DEVICE Vec3d direction(int atom) const {
    const Vec4<double> dipole = load(dipoles + atom);
    return dipole.xyz * (1 / dipole.w);
  }
  TESSERA_DEVICE void add_torque(int host, Vec3d torque) const {
    atomic_add(host < owned ? torques + host : remote_torques + (host - owned), torque);
  }

  TESSERA_DEVICE Value read(int remote) const { return remote_torques[remote - owned]; }
  TESSERA_DEVICE void write(int host, Value torque) const { add_torque(host, torque); }

  // All ranks call these two, before and after the kernel.
  void prepare_remotes(Stream& stream, System& system) const {
    send_to_remotes(stream, system, system.halo.position_route(), dipoles);
    for_each(stream, system.atoms.with_remotes() - owned, Reset<Vec3d>{remote_torques});
  }
  void return_torques(Stream& stream, System& system) const {
    travel(stream, system.halo.force_route(), Route::Direction::to_owners, *this);
  }
};

}  // namespace tessera
