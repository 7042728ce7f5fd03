#pragma once

#include <cstring>
#include <vector>

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "lib/atoms/particle_fields.h"
#include "lib/runtime/vector_at.h"
#include "src/core/atoms/host_atoms.h"
#include "src/lammps/version.h"

namespace tessera {

// Where LAMMPS keeps the per-atom fields that a step changes. Make one for each use, since LAMMPS
// moves its arrays.
class HostFields {
 public:
  // One of particle_fields that LAMMPS has as a plain array, with the device's layout.
  struct Array {
    FieldInfo field;
    double* values;

    double* of(std::size_t index) const {
      const std::size_t width = field.bytes / sizeof(double);
      return values + index * width;
    }
  };

  explicit HostFields(LAMMPS_NS::Atom& atom) : atom_(atom) {
    if (!has_superellipsoids(atom))
      ellipsoids_ = dynamic_cast<LAMMPS_NS::AtomVecEllipsoid*>(atom.style_match("ellipsoid"));
    add(atom.angmom_flag != 0, field::angular_momentum, atom.angmom);
    add(atom.torque_flag != 0, field::torque, atom.torque);
    add(atom.radius_flag != 0, field::radius, &atom.radius);
    add(atom.omega_flag != 0, field::angular_velocity, atom.omega);
    add(atom.mu_flag != 0, field::dipole, atom.mu);
    add_fluid_arrays();
  }

  const std::vector<Array>& arrays() const { return arrays_; }

  // Those of particle_fields that the atom style has.
  std::vector<FieldInfo> of_particles() const {
    std::vector<FieldInfo> fields;
    if (ellipsoids_ != nullptr) fields = {field::orientation, field::shape};
    for (const Array& array : arrays_) fields.push_back(array.field);
    return fields;
  }

  // Whether the atom style has an array for each of these that is one of particle_fields.
  bool has(FieldSet wanted) const {
    for (const Array& array : arrays_) wanted = wanted - FieldSet{array.field};
    return (wanted & particle_fields).empty();
  }

  // Of the position, the velocity or the force.
  Vec3d* vectors(const FieldInfo& wanted) const {
    if (wanted.number == field::position.number) return as_vectors(atom_.x);
    return as_vectors(wanted.number == field::velocity.number ? atom_.v : atom_.f);
  }

  // Copies those of particle_fields that a record has from LAMMPS's arrays.
  void read_particle(int index, const AtomRecords& records, int entry) const {
    for (const Array& array : arrays_) {
      if (records.fields.has(array.field))
        std::memcpy(words_of(array, records, entry), array.of(index), array.field.bytes);
    }
    if (ellipsoids_ == nullptr) return;
    Quaternion orientation{1, {}};
    Vec3d half_axes{};
    if (atom_.ellipsoid[index] >= 0) {
      const auto& [shape, quat, owner] = ellipsoids_->bonus[atom_.ellipsoid[index]];
      orientation = {quat[0], vector_at(quat + 1)};
      half_axes = vector_at(shape);
    }
    if (records.fields.has(field::orientation)) records.set(field::orientation, entry, orientation);
    if (records.fields.has(field::shape)) records.set(field::shape, entry, half_axes);
  }

  // Copies the fields of a record, except the force, into LAMMPS's arrays.
  void write(int index, const AtomRecords& records, int entry) const {
    for (const auto* vector : {&field::position, &field::velocity}) {
      if (records.fields.has(*vector)) vectors(*vector)[index] = records.get(*vector, entry);
    }
    for (const Array& array : arrays_) {
      if (records.fields.has(array.field))
        std::memcpy(array.of(index), words_of(array, records, entry), array.field.bytes);
    }
    if (records.fields.has(field::image))
      atom_.image[index] = pack_image(records.get(field::image, entry));
    if (!records.fields.has(field::orientation) || atom_.ellipsoid[index] < 0) return;
    const Quaternion orientation = records.get(field::orientation, entry);
    double* quat = ellipsoids_->bonus[atom_.ellipsoid[index]].quat;
    quat[0] = orientation.w;
    store_vector(orientation.v, quat + 1);
  }

  // Takes a record of evaluated_particle_fields: adds the sums to LAMMPS's, and copies the rest.
  void take_evaluated(int index, const AtomRecords& records, int entry) const {
    for (const Array& array : arrays_) {
      if (!records.fields.has(array.field)) continue;
      const bool adds = summed_particle_fields.has(array.field);
      const RawWord* words = words_of(array, records, entry);
      for (double* to = array.of(index); to != array.of(index + 1); ++to, words += 2) {
        double value = 0;
        std::memcpy(&value, words, sizeof(value));
        *to = adds ? *to + value : value;
      }
    }
  }

 private:
  // For the atom styles sph, mdpd and edpd. Others use the same arrays in ways of their own, and a
  // hybrid of sph and edpd would need two sets of the thermal fields.
  void add_fluid_arrays() {
    const bool has_density = atom_.rho_flag != 0 && atom_.vest_flag != 0;
    const bool edpd = atom_.edpd_flag != 0;
    const bool thermal = edpd != (atom_.cv_flag != 0);
    add(has_density, field::density, &atom_.rho);
    add(has_density, field::density_rate, &atom_.drho);
    add(thermal, field::thermal_state, edpd ? &atom_.edpd_temp : &atom_.esph);
    add(thermal, field::heating, edpd ? &atom_.edpd_flux : &atom_.desph);
    add(thermal, field::heat_capacity, edpd ? &atom_.edpd_cv : &atom_.cv);
    add(has_density || edpd, field::estimated_velocity, atom_.vest);
    add(edpd, field::estimated_temperature, &atom_.vest_temp);
  }
  // `rows` is null until LAMMPS has atoms.
  void add(bool exists, const FieldInfo& field, double** rows) {
    if (exists) arrays_.push_back({field, rows != nullptr ? rows[0] : nullptr});
  }
  static RawWord* words_of(const Array& array, const AtomRecords& records, int entry) {
    return records.record(entry) + records.first_word[array.field.number];
  }

  LAMMPS_NS::Atom& atom_;
  LAMMPS_NS::AtomVecEllipsoid* ellipsoids_ = nullptr;
  std::vector<Array> arrays_;
};

}  // namespace tessera
