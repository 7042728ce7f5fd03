#pragma once

#include "lib/atoms/system.h"

namespace tessera {

// Maps a point in one box to the same fractional coordinates in another.
struct BoxMap {
  Vec3d from, to;
  Triangular stretch;

  TESSERA_HOST_DEVICE Vec3d operator()(Vec3d position) const {
    return to + stretch * (position - from);
  }
};

// Changes the box, and returns the map from the old box to the new.
TESSERA_HOST_DEVICE BoxMap reshape(Box& box, Vec3d lo, const Triangular& cell) {
  const BoxMap map{box.lo, lo, cell * box.inverse_cell};
  box = Box::make(lo, cell, box.periodic, box.dimension);
  return map;
}

// Moves the atoms of a group along with the box. A `group` of 0 moves none.
struct Remap {
  int group;
  const BoxMap* map;

  TESSERA_HOST_DEVICE void apply(const AtomStore::View& atoms, int atom) const {
    if (group == 0 || atom >= atoms.count || (atoms.groups[atom] & group) == 0) return;
    atoms.position[atom] = (*map)(atoms.position[atom]);
  }
};

// The streaming velocity in a box that is being deformed: LAMMPS's h_rate and h_ratelo.
struct Flow {
  Triangular cell_rate;
  Vec3d lo_rate;

  TESSERA_HOST_DEVICE Vec3d at(const Box& box, Vec3d position) const {
    return cell_rate * box.fractional(position) + lo_rate;
  }
  TESSERA_HOST_DEVICE Triangular gradient(const Box& box) const {
    return cell_rate * box.inverse_cell;
  }
};

}  // namespace tessera
