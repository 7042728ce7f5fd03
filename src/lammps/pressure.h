// What a LAMMPS pressure compute is made of.
#pragma once

#include <string>

#include "compute_pressure.h"
#include "lib/observe/pressure_gauge.h"

namespace tessera {

// Null if it has no kinetic part.
const LAMMPS_NS::Compute* temperature_of(const LAMMPS_NS::ComputePressure& pressure);

// Whether it is a plain pressure compute with every force and fix in it, each once.
bool is_whole_pressure(const LAMMPS_NS::Compute& pressure);

// What keeps a barostat with these computes off the device, or nothing.
std::string pressure_obstacle(const LAMMPS_NS::Compute& pressure,
                              const LAMMPS_NS::Compute& temperature);

// From the `pstyle` and `pcouple` of a barostat's CPU class.
PressureGauge read_gauge(const LAMMPS_NS::Force& force, int style, int coupling);

// The virial that the styles and fixes hold now on all ranks, without the tail correction.
Tensor<double> held_virial(const LAMMPS_NS::ComputePressure& pressure, MPI_Comm world);

}  // namespace tessera
