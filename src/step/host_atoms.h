// Reads LAMMPS's atoms and box into the device library's terms.
#pragma once

#include <vector>

#include "atoms/atom_store.h"
#include "lammps.h"
#include "lmptype.h"

namespace tessera {

Box read_box(const LAMMPS_NS::LAMMPS& lmp);

enum class PropertyChange { none, values, identities };

// Brings `properties` up to date, and says the most that changed. Lists depend on identities: the
// number and order of the atoms, and their types.
PropertyChange read_properties(const LAMMPS_NS::LAMMPS& lmp,
                               std::vector<AtomProperties>& properties);

SpecialLists read_special_lists(const LAMMPS_NS::LAMMPS& lmp);

Vec3i unpack_image(LAMMPS_NS::imageint image);
LAMMPS_NS::imageint pack_image(Vec3i image);

// LAMMPS keeps an n x 3 array in one piece.
inline Vec3d* as_vectors(double** array) {
  return array == nullptr ? nullptr : reinterpret_cast<Vec3d*>(array[0]);
}

}  // namespace tessera
