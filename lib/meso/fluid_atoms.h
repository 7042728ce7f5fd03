#pragma once

#include "lib/atoms/atom_store.h"
#include "lib/atoms/particle_fields.h"

namespace tessera {

// The store's arrays of fluid_fields, for kernels. Those that the atom style lacks are null.
struct FluidAtoms {
  double *density, *density_rate;
  double *thermal_state, *heating, *heat_capacity;
  Vec3d* estimated_velocity;
  double* estimated_temperature;

  static FluidAtoms of(const AtomStore& atoms) {
    return {atoms.data(field::density),
            atoms.data(field::density_rate),
            atoms.data(field::thermal_state),
            atoms.data(field::heating),
            atoms.data(field::heat_capacity),
            atoms.data(field::estimated_velocity),
            atoms.data(field::estimated_temperature)};
  }
};

}  // namespace tessera
