// Reads LAMMPS's atoms and box into the device library's terms.
#pragma once

#include <vector>

#include "lammps.h"
#include "lib/atoms/atom_store.h"
#include "lib/atoms/region.h"
#include "lmptype.h"

namespace tessera {

Box read_box(const LAMMPS_NS::LAMMPS& lmp);

Region read_subdomain(const LAMMPS_NS::LAMMPS& lmp);
// How far LAMMPS's ghosts reach, if the atoms have any topology or small bodies, and 0 otherwise.
double read_bonded_reach(const LAMMPS_NS::LAMMPS& lmp);

// Whether an atom that leaves the box is dropped, rather than an error.
bool drops_atoms(const LAMMPS_NS::LAMMPS& lmp);

// The owned atoms from `first` on.
AtomSelection atoms_from(const LAMMPS_NS::LAMMPS& lmp, int first);
// Only for the host to read.
inline AtomSelection selection_of(const std::vector<int>& atoms) {
  return {static_cast<int>(atoms.size()), atoms.data()};
}

SpecialLists read_special_lists(const LAMMPS_NS::LAMMPS& lmp, AtomSelection atoms);
inline SpecialLists read_special_lists(const LAMMPS_NS::LAMMPS& lmp) {
  return read_special_lists(lmp, atoms_from(lmp, 0));
}

Vec3i unpack_image(LAMMPS_NS::imageint image);
LAMMPS_NS::imageint pack_image(Vec3i image);

// LAMMPS keeps an n x 3 array in one piece.
inline Vec3d* as_vectors(double** array) {
  return array == nullptr ? nullptr : reinterpret_cast<Vec3d*>(array[0]);
}

}  // namespace tessera
