#include "src/lammps/computes.h"

#include "compute_born_matrix.h"
#include "compute_cluster_atom.h"
#include "compute_com.h"
#include "compute_group_group.h"
#include "compute_gyration.h"
#include "compute_heat_flux.h"
#include "compute_temp_asphere.h"
#include "compute_temp_com.h"
#include "compute_temp_partial.h"
#include "compute_temp_region.h"
#include "src/lammps/enums.h"

namespace tessera {

using namespace LAMMPS_NS;

double extra_freedoms(const Compute& compute) { return compute.extra_dof; }
bool recounts_atoms(const Compute& compute) { return compute.dynamic_user != 0; }

Vec3d kept_components(const Compute& temp_partial) {
  const auto& partial = static_cast<const ComputeTempPartial&>(temp_partial);
  return Vec3i{partial.xflag, partial.yflag, partial.zflag}.as<double>();
}

const Region* region_of(const Compute& temp_region) {
  return static_cast<const ComputeTempRegion&>(temp_region).region;
}

double group_mass(const Compute& com_gyration_or_temp_com) {
  const Compute* compute = &com_gyration_or_temp_com;
  if (const auto* centre = dynamic_cast<const ComputeCOM*>(compute)) return centre->masstotal;
  if (const auto* radius = dynamic_cast<const ComputeGyration*>(compute)) return radius->masstotal;
  return static_cast<const ComputeTempCOM*>(compute)->masstotal;
}

double cutoff_sq_of(const Compute& cluster_atom) {
  return static_cast<const ComputeClusterAtom&>(cluster_atom).cutsq;
}

GroupGroupMembers members_of_group_group(const Compute& group_group) {
  auto& compute = static_cast<ComputeGroupGroup&>(const_cast<Compute&>(group_group));
  return {compute.jgroupbit, compute.molflag, compute.pairflag, compute.kspaceflag != 0};
}

bool counts_rotation_alone(const Compute& temp_asphere) {
  return static_cast<const ComputeTempAsphere&>(temp_asphere).mode == lammps_enum::rotation_alone;
}

bool takes_differences(const Compute& born_matrix) {
  return static_cast<const ComputeBornMatrix&>(born_matrix).numflag != 0;
}

std::array<Compute*, 3> parts_of_flux(const Compute& heat_flux) {
  const auto& flux = static_cast<const ComputeHeatFlux&>(heat_flux);
  return {flux.c_ke, flux.c_pe, flux.c_stress};
}

}  // namespace tessera
