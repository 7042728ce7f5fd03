// What LAMMPS's computes keep private.
#pragma once

#include <array>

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
double group_mass(const LAMMPS_NS::Compute& com_gyration_or_temp_com);
bool counts_rotation_alone(const LAMMPS_NS::Compute& temp_asphere);
bool takes_differences(const LAMMPS_NS::Compute& born_matrix);
double cutoff_sq_of(const LAMMPS_NS::Compute& cluster_atom);
// Its kinetic energies, potential energies and stresses.
std::array<LAMMPS_NS::Compute*, 3> parts_of_flux(const LAMMPS_NS::Compute& heat_flux);

struct GroupGroupMembers {
  int other_group;  // its bit
  int molecules;    // 0 for any two atoms, 1 for those of different molecules, 2 of the same
  int& has_pair_part;
  bool has_mesh_part;
};
GroupGroupMembers members_of_group_group(const LAMMPS_NS::Compute& group_group);

}  // namespace tessera
