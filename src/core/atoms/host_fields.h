#pragma once

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "lib/runtime/vector_at.h"
#include "src/core/atoms/host_atoms.h"
#include "src/lammps/version.h"

namespace tessera {

// Where LAMMPS keeps the per-atom fields that a step changes. Make one for each use, since LAMMPS
// moves its arrays.
class HostFields {
 public:
  explicit HostFields(LAMMPS_NS::Atom& atom) : atom_(atom) {
    if (has_superellipsoids(atom)) return;
    ellipsoids_ = dynamic_cast<LAMMPS_NS::AtomVecEllipsoid*>(atom.style_match("ellipsoid"));
  }

  bool has_rotors() const { return ellipsoids_ != nullptr; }

  Vec3d* vectors(const FieldInfo& wanted) const {
    const std::pair<int, double**> arrays[] = {{field::position.number, atom_.x},
                                               {field::velocity.number, atom_.v},
                                               {field::force.number, atom_.f},
                                               {field::angular_momentum.number, atom_.angmom},
                                               {field::torque.number, atom_.torque}};
    for (const auto& [number, array] : arrays) {
      if (number == wanted.number) return as_vectors(array);
    }
    return nullptr;
  }

  // Copies an atom's rotor_fields from LAMMPS's arrays into its record.
  void read_rotor(int index, const AtomRecords& records, int entry) const {
    Rotor rotor{{1, {}}, as_vectors(atom_.angmom)[index], as_vectors(atom_.torque)[index], {}};
    if (atom_.ellipsoid[index] >= 0) {
      const auto& [shape, quat, owner] = ellipsoids_->bonus[atom_.ellipsoid[index]];
      rotor.orientation = {quat[0], vector_at(quat + 1)};
      rotor.shape = vector_at(shape);
    }
    records.set(field::orientation, entry, rotor.orientation);
    records.set(field::angular_momentum, entry, rotor.angular_momentum);
    records.set(field::torque, entry, rotor.torque);
    records.set(field::shape, entry, rotor.shape);
  }

  // Copies the fields of a record, except the force, into LAMMPS's arrays.
  void write(int index, const AtomRecords& records, int entry) const {
    for (const auto* vector :
         {&field::position, &field::velocity, &field::angular_momentum, &field::torque}) {
      if (records.fields.has(*vector)) vectors(*vector)[index] = records.get(*vector, entry);
    }
    if (records.fields.has(field::image))
      atom_.image[index] = pack_image(records.get(field::image, entry));
    if (!records.fields.has(field::orientation) || atom_.ellipsoid[index] < 0) return;
    const Quaternion orientation = records.get(field::orientation, entry);
    double* quat = ellipsoids_->bonus[atom_.ellipsoid[index]].quat;
    quat[0] = orientation.w;
    store_vector(orientation.v, quat + 1);
  }

 private:
  LAMMPS_NS::Atom& atom_;
  LAMMPS_NS::AtomVecEllipsoid* ellipsoids_ = nullptr;
};

}  // namespace tessera
