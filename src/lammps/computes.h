// What LAMMPS's computes, and its thermo output, keep private.
#pragma once

#include <array>
#include <vector>

#include "compute.h"
#include "lib/runtime/vec.h"

namespace LAMMPS_NS {
class Region;
}

namespace tessera {

// Of any temperature: compute_modify's extra/dof and dynamic/dof.
double extra_freedoms(const LAMMPS_NS::Compute& compute);
bool recounts_atoms(const LAMMPS_NS::Compute& compute);

// Each of these is for the styles that are named.
Vec3d kept_components(const LAMMPS_NS::Compute& temp_partial);
const LAMMPS_NS::Region* region_of(const LAMMPS_NS::Compute& temp_region);
double group_mass(const LAMMPS_NS::Compute& com_or_temp_com);
bool counts_rotation_alone(const LAMMPS_NS::Compute& temp_asphere);
bool takes_differences(const LAMMPS_NS::Compute& born_matrix);
// Its kinetic energies, potential energies and stresses.
std::array<LAMMPS_NS::Compute*, 3> parts_of_flux(const LAMMPS_NS::Compute& heat_flux);

// What output or a fix reads by name. Variables are given by their indices.
struct Inputs {
  std::vector<const LAMMPS_NS::Compute*> computes;
  std::vector<const LAMMPS_NS::Fix*> fixes;
  std::vector<int> variables;
  std::string text;  // with $ substitutions
};

// The text that reads a variable by its name; empty for a null one.
std::string substitution(const char* variable);

Inputs inputs_of_thermo(const LAMMPS_NS::LAMMPS& lmp);
// Those behind keywords such as `temp`, `press` and `pe`. Any may be null.
std::array<const LAMMPS_NS::Compute*, 3> computes_of_keywords(const LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
