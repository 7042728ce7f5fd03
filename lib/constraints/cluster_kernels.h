// What the kernels of SHAKE and RATTLE share.
#pragma once

#include "lib/atoms/moving_atoms.h"
#include "lib/atoms/route_kernels.h"
#include "lib/bonded/member_positions.h"
#include "lib/constraints/shake.h"

namespace tessera {

// The constraints of a cluster. Each joins a head to a tail.
template <ClusterShape shape>
struct ClusterLayout {
  static constexpr bool triangle = shape == ClusterShape::triangle;
  static constexpr int members = members_of(shape);
  static constexpr int constraints = triangle ? 3 : members - 1;

  static TESSERA_DEVICE constexpr int head(int c) { return triangle && c == 2 ? 1 : 0; }
  static TESSERA_DEVICE constexpr int tail(int c) { return triangle && c == 2 ? 2 : c + 1; }
  // How constraint c's multiplier pushes a member along that constraint.
  static TESSERA_DEVICE constexpr double sign(int c, int member) {
    return member == head(c) ? 1 : (member == tail(c) ? -1 : 0);
  }
  // How fast a force along constraint k opens constraint c.
  static TESSERA_DEVICE double coupling(int c, int k, const double (&inverse_mass)[members]) {
    return sign(k, head(c)) * inverse_mass[head(c)] - sign(k, tail(c)) * inverse_mass[tail(c)];
  }
};

// Calls visit(ClusterLayout<shape>{}), so that its loops unroll and its arrays stay in registers.
template <class Visit>
TESSERA_DEVICE void with_layout(ClusterShape shape, Visit visit) {
  switch (shape) {
    case ClusterShape::triangle:
      return visit(ClusterLayout<ClusterShape::triangle>{});
    case ClusterShape::one_bond:
      return visit(ClusterLayout<ClusterShape::one_bond>{});
    case ClusterShape::two_bonds:
      return visit(ClusterLayout<ClusterShape::two_bonds>{});
    case ClusterShape::three_bonds:
      return visit(ClusterLayout<ClusterShape::three_bonds>{});
  }
}

// Solves three linear equations by Cramer's rule. Fewer are padded with the unit matrix.
struct LinearSolver {
  Vec3d row[3];
  double determinant, inverse;

  TESSERA_DEVICE explicit LinearSolver(const Vec3d (&column)[3])
      : row{cross(column[1], column[2]), cross(column[2], column[0]), cross(column[0], column[1])},
        determinant(dot(column[0], row[0])),
        inverse(1 / determinant) {}

  TESSERA_DEVICE Vec3d operator()(Vec3d right) const {
    return Vec3d{dot(row[0], right), dot(row[1], right), dot(row[2], right)} * inverse;
  }
};

template <class Real>
struct MotionField {
  struct Value {
    Vec3d velocity;
    Vec3d force;
  };

  MovingAtoms<Real> atoms;

  TESSERA_DEVICE Value read(int host) const {
    const int atom = atoms.store_index[host];
    return {atoms.velocity[atom], atoms.force_on(atom)};
  }
  TESSERA_DEVICE void write(int remote, const Value& value) const {
    atoms.velocity[remote] = value.velocity;
    atoms.set_force(remote, value.force);
  }
};

// Returns the atoms, once each rank of a split cluster has all its members' velocities and forces.
template <class Real>
MovingAtoms<Real> share_motions(Stream& stream, System& system) {
  const MovingAtoms<Real> atoms{system.atoms.view(), system.atoms.force<Real>()};
  travel(stream, system.halo.constraint_route(), Route::Direction::to_remotes,
         MotionField<Real>{atoms});
  return atoms;
}

}  // namespace tessera
