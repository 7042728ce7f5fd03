// Reads a LAMMPS temperature compute, with its bias, into the device library's terms.
#pragma once

#include <string>

#include "compute.h"
#include "lib/observe/thermometer.h"

namespace tessera {

// What keeps the device from measuring it, or nothing.
std::string temperature_obstacle(const LAMMPS_NS::Compute& compute);

// For a thermostat that counts the degrees of freedom ahead of the device: what may change them.
std::string recount_obstacle(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Compute& compute);

// Whether its bias is the velocity of a centre of mass.
bool removes_drift(const LAMMPS_NS::Compute& compute);

// Such a compute removes the drift that it last measured on the host. Call this before the CPU
// classes take over from resident steps.
void measure_drifts(const LAMMPS_NS::LAMMPS& lmp);

// Of a compute that has no obstacle, on all ranks together.
Temperature read_temperature(const LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Compute& compute);

}  // namespace tessera
