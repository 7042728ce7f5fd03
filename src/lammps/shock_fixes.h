// What the fixes of the SHOCK package keep private.
#pragma once

#include "compute.h"
#include "fix.h"
#include "lib/integrators/hugoniot.h"

namespace tessera {

// Of fix nphug, without the tail correction.
Hugoniot hugoniot_of(const LAMMPS_NS::Fix& nphug);
LAMMPS_NS::Compute* energy_of_nphug(const LAMMPS_NS::Fix& nphug);

struct MsstMembers {
  LAMMPS_NS::Compute *temperature, *pressure, *energy;
  bool uses_dftb;
  int axis;
  double shock_speed, cell_mass, viscosity, total_mass, initial_volume, initial_pressure;
  double &volume_rate, &speeds_sq, &lagrangian_position;
};
MsstMembers members_of_msst(const LAMMPS_NS::Fix& msst);

}  // namespace tessera
