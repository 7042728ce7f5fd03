// What the temperature computes with a profile keep private, and how all count degrees of freedom.
#pragma once

#include <vector>

#include "compute_temp_chunk.h"
#include "compute_temp_profile.h"
#include "lib/observe/thermometer.h"

namespace tessera {

bool has_dynamic_group(const LAMMPS_NS::Compute& compute);
// Whether the degrees of freedom that fixes take from it may change with a dynamic group.
bool has_changing_constraints(const LAMMPS_NS::Compute& compute);
// For any number of atoms in its group. On all ranks together.
Freedoms freedoms_by_count(LAMMPS_NS::Compute& compute);

VelocityRamp ramp_of(const LAMMPS_NS::Compute& temp_ramp);

KineticGroups groups_of_spheres(const LAMMPS_NS::Compute& temp_sphere);
// The temperature whose bias it removes, or null.
LAMMPS_NS::Compute* bias_of_spheres(const LAMMPS_NS::Compute& temp_sphere);

// What keeps the device from finding each atom's chunk, or null.
const char* chunk_obstacle(const LAMMPS_NS::Compute& temp_chunk);
// Of the atoms that it last put in chunks on the host. On all ranks together.
double count_freedoms(const LAMMPS_NS::ComputeTempChunk& compute);

// The rest is for temp/profile, and for temp/chunk without an obstacle.

Binning binning_of(const LAMMPS_NS::ComputeTempProfile& compute);
Binning binning_of(const LAMMPS_NS::ComputeTempChunk& compute);
// 1 for each component from which it removes a bin's velocity.
Vec3d binned_components(const LAMMPS_NS::Compute& compute);

// The velocities that the CPU class removes.
std::vector<BinVelocity> velocities_of(const LAMMPS_NS::ComputeTempProfile& compute);
std::vector<BinVelocity> velocities_of(const LAMMPS_NS::ComputeTempChunk& compute);
void set_velocities(LAMMPS_NS::ComputeTempProfile& compute, const std::vector<BinVelocity>& bins);
void set_velocities(LAMMPS_NS::ComputeTempChunk& compute, const std::vector<BinVelocity>& bins);
// Finds the bin of each atom on the host, and leaves the velocities alone.
void sort_into_bins(LAMMPS_NS::ComputeTempProfile& compute);
void sort_into_bins(LAMMPS_NS::ComputeTempChunk& compute);

// Measures on the device, and fills in the compute's array.
void fill_array(LAMMPS_NS::ComputeTempProfile& compute, BinVelocities& bins);
void fill_array(LAMMPS_NS::ComputeTempChunk& compute, BinVelocities& bins);

}  // namespace tessera
