// What a LAMMPS pressure compute is made of.
#pragma once

#include "compute_pressure.h"
#include "runtime/vec.h"

namespace tessera {

// Null if it has no kinetic part.
const LAMMPS_NS::Compute* temperature_of(const LAMMPS_NS::ComputePressure& pressure);

// Whether it is a plain pressure compute with every force and fix in it, each once.
bool is_whole_pressure(const LAMMPS_NS::Compute& pressure);

// The virial that the styles and fixes hold now on all ranks, without the tail correction.
Tensor<double> held_virial(const LAMMPS_NS::ComputePressure& pressure, MPI_Comm world);

}  // namespace tessera
