#pragma once

#include "lib/atoms/atom_store.h"
#include "lib/force/sums.h"

namespace tessera {

// The settings that Ewald and PPPM share, as the CPU's kspace style chose them.
struct SumSettings {
  double g_ewald;
  double slab_factor;  // the periodic cell spans this many box heights
  bool slab_correction;
  bool z_force;
  double coulomb_constant;
  double charge_sum;
  double charge_sq_sum;
  bool has_plain_stress = true;  // whether the run has a compute stress/atom
  double least_charge = 0;       // pppm/cg ignores smaller charges, except in the two sums above

  // A centroid stress has no long-range part, so it is not worth two more rounds of transforms.
  Request answerable(Request request) const {
    request.atom_virial &= has_plain_stress || !request.centroid_virial;
    return request;
  }

  TESSERA_HOST_DEVICE bool counts(double charge) const {
    return !(std::fabs(charge) < least_charge);
  }
  TESSERA_HOST_DEVICE double counted(double charge) const { return counts(charge) ? charge : 0; }
  TESSERA_HOST_DEVICE double cell_volume(const Box& box) const {
    return box.volume() * slab_factor;
  }
};

// The owned atoms, with where their charges are and where the forces on those go.
template <class Real>
struct Charges {
  AtomStore::View atoms;
  const Vec3d* position;
  Vec4<Real>* force;

  static Charges on_atoms(const AtomStore& store) {
    return {store.view(), store.view().position, store.force<Real>()};
  }
};

// Solvers divide the charges by this, so that float holds them in every unit system.
inline double charge_unit_of(const AtomStore& atoms) {
  return atoms.largest_charge() > 0 ? atoms.largest_charge() : 1;
}

}  // namespace tessera
