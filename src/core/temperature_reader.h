// Reads a LAMMPS temperature compute, with its bias, into the device library's terms.
#pragma once

#include <memory>
#include <string>

#include "compute.h"
#include "lib/observe/thermometer.h"

namespace tessera {

// A temperature compute that removes the velocities of bins, and keeps them on the device.
class BinnedTemperature {
 public:
  virtual std::shared_ptr<BinVelocities> bin_velocities() = 0;

 protected:
  ~BinnedTemperature() = default;
};

// What keeps the device from measuring it, or nothing.
std::string temperature_obstacle(const LAMMPS_NS::Compute& compute);

// Whether it counts its atoms anew each time, for a dynamic group or for dynamic/dof.
bool counts_anew(const LAMMPS_NS::Compute& compute);

// For a thermostat that reads the degrees of freedom: warns if the CPU class does not set them.
void warn_of_unset_freedoms(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Compute& compute);

// Whether it sorts the atoms into bins on the device.
bool uses_bins(const LAMMPS_NS::Compute& compute);

// Whether it counts the atoms of a region that changes with time.
bool has_moving_region(const LAMMPS_NS::Compute& compute);

// Whether its bias is the velocity of a centre of mass.
bool removes_drift(const LAMMPS_NS::Compute& compute);

// Such a compute removes the drift that it last measured on the host. Call this before the CPU
// classes take over from resident steps.
void measure_drifts(const LAMMPS_NS::LAMMPS& lmp);

// Of a compute that has no obstacle, on all ranks together.
Temperature read_temperature(const LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Compute& compute);

}  // namespace tessera
