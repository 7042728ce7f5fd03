// Reads and writes the orientation, angular momentum and torque of LAMMPS's ellipsoids.

#pragma once

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "atoms/rotor.h"
#include "plugin/lammps_version.h"
#include "step/host_atoms.h"

namespace tessera {

class HostRotors {
 public:
  explicit HostRotors(LAMMPS_NS::Atom& atom)
      : atom_(atom),
        style_(has_superellipsoids(atom)
                   ? nullptr
                   : dynamic_cast<LAMMPS_NS::AtomVecEllipsoid*>(atom.style_match("ellipsoid"))) {}

  bool exist() const { return style_ != nullptr; }

  Rotor read(int index) const {
    Rotor rotor{{1, {}}, as_vectors(atom_.angmom)[index], as_vectors(atom_.torque)[index], {}};
    if (atom_.ellipsoid[index] < 0) return rotor;
    const auto& [shape, quat, owner] = style_->bonus[atom_.ellipsoid[index]];
    rotor.orientation = {quat[0], {quat[1], quat[2], quat[3]}};
    rotor.shape = {shape[0], shape[1], shape[2]};
    return rotor;
  }

  void write(int index, const Rotor& rotor) const {
    as_vectors(atom_.angmom)[index] = rotor.angular_momentum;
    as_vectors(atom_.torque)[index] = rotor.torque;
    if (atom_.ellipsoid[index] < 0) return;
    double* quat = style_->bonus[atom_.ellipsoid[index]].quat;
    quat[0] = rotor.orientation.w;
    for (int axis = 0; axis < 3; ++axis) quat[1 + axis] = rotor.orientation.v[axis];
  }

 private:
  LAMMPS_NS::Atom& atom_;
  LAMMPS_NS::AtomVecEllipsoid* style_;
};

}  // namespace tessera
