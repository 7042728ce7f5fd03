// What a LAMMPS potential energy compute is made of.
#pragma once

#include "compute.h"

namespace tessera {

// Whether it is a plain compute pe with every force and fix in it.
bool is_whole_energy(const LAMMPS_NS::Compute& energy);

// The energy that the force styles hold now on all ranks, without the tail correction.
double held_energy(const LAMMPS_NS::LAMMPS& lmp);

// The tail correction, times the volume.
double tail_energy(const LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
