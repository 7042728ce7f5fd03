#include "src/lammps/temperatures.h"

#include <algorithm>

#include "atom.h"
#include "compute_temp_ramp.h"
#include "compute_temp_sphere.h"
#include "domain.h"
#include "fix.h"
#include "force.h"
#include "group.h"
#include "lib/runtime/vector_at.h"
#include "modify.h"
#include "src/lammps/chunks.h"
#include "src/lammps/computes.h"
#include "src/lammps/enums.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

double temperature_of(const Force& force, double twice_kinetic, double freedoms) {
  return freedoms > 0 ? twice_kinetic * force.mvv2e / (freedoms * force.boltz) : 0;
}

Freedoms freedoms_of(const ComputeTempChunk& compute) {
  return {compute.cchunk->nchunk * compute.cdof, compute.adof};
}

void make_room(ComputeTempChunk& compute, std::size_t chunks) {
  compute.nchunk = static_cast<int>(chunks);
  if (compute.nchunk > compute.maxchunk) compute.allocate();
}

}  // namespace

bool has_dynamic_group(const Compute& compute) {
  return compute.group->dynamic[compute.igroup] != 0;
}

bool has_changing_constraints(const Compute& compute) {
  const auto fixes = all_fixes(compute.modify);
  return has_dynamic_group(compute) && !among(compute.style, "temp/region temp/chunk") &&
         std::any_of(fixes.begin(), fixes.end(), [](const Fix* fix) { return fix->dof_flag != 0; });
}

Freedoms freedoms_by_count(Compute& compute) {
  const double dimension = compute.domain->dimension;
  if (among(compute.style, "temp/region")) return {-compute.extra_dof, dimension};
  if (among(compute.style, "temp/chunk"))
    return freedoms_of(static_cast<const ComputeTempChunk&>(compute));

  compute.adjust_dof_fix();
  Freedoms freedoms{-(compute.extra_dof + compute.fix_dof), dimension};
  if (among(compute.style, "temp/partial")) {
    freedoms.per_atom = norm_sq(kept_components(compute));
    freedoms.fixed *= freedoms.per_atom / dimension;
  } else if (among(compute.style, "temp/asphere")) {
    freedoms.per_atom = (dimension == 3 ? 3 : 1) + (counts_rotation_alone(compute) ? 0 : dimension);
  } else if (among(compute.style, "temp/profile")) {
    const auto& profile = static_cast<const ComputeTempProfile&>(compute);
    freedoms.fixed -= profile.nstreaming * profile.nbins;
  }
  return freedoms;
}

VelocityRamp ramp_of(const Compute& temp_ramp) {
  const auto& compute = static_cast<const ComputeTempRamp&>(temp_ramp);
  VelocityRamp ramp{compute.coord_dim, compute.coord_lo, compute.coord_hi - compute.coord_lo};
  ramp.at_start.set(compute.v_dim, compute.v_lo);
  ramp.rise.set(compute.v_dim, compute.v_hi - compute.v_lo);
  return ramp;
}

// Its modes are numbered like those of temp/asphere.
KineticGroups groups_of_spheres(const Compute& temp_sphere) {
  const auto& compute = static_cast<const ComputeTempSphere&>(temp_sphere);
  return {compute.mode == lammps_enum::rotation_alone ? 0 : compute.groupbit, compute.groupbit,
          Particles::spheres};
}

Compute* bias_of_spheres(const Compute& temp_sphere) {
  const auto& compute = static_cast<const ComputeTempSphere&>(temp_sphere);
  return compute.tempbias != 0 ? compute.tbias : nullptr;
}

const char* chunk_obstacle(const Compute& temp_chunk) {
  const auto& compute = static_cast<const ComputeTempChunk&>(temp_chunk);
  if (compute.biasflag != 0) return "a bias";
  if (!has_device_bins(*compute.cchunk)) return "chunks that the host assigns";
  return compute.cchunk->nchunkflag != lammps_enum::count_once ? "a changing number of chunks"
                                                               : nullptr;
}

double count_freedoms(const ComputeTempChunk& compute) {
  const Atom& atoms = *compute.atom;
  double count = 0;
  for (int atom = 0; atom < atoms.nlocal; ++atom) {
    if ((atoms.mask[atom] & compute.groupbit) != 0 && compute.cchunk->ichunk[atom] > 0) ++count;
  }
  MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_DOUBLE, MPI_SUM, compute.world);
  const Freedoms freedoms = freedoms_of(compute);
  return freedoms.fixed + freedoms.per_atom * count;
}

Binning binning_of(const ComputeTempProfile& compute) {
  const Vec3i parts{compute.nbinx, compute.nbiny, compute.nbinz};
  return {BoxGrid{compute.groupbit, parts, compute.triclinic != 0}, /*once_a_step=*/false};
}

Binning binning_of(const ComputeTempChunk& compute) {
  Bins bins = read_bins(*compute.cchunk);
  bins.other_group = compute.groupbit;
  return {bins, /*once_a_step=*/compute.comflag != 0};
}

Vec3d binned_components(const Compute& compute) {
  if (among(compute.style, "temp/chunk")) return compute.tempbias != 0 ? Vec3d{1, 1, 1} : Vec3d{};
  const auto& profile = static_cast<const ComputeTempProfile&>(compute);
  return Vec3<bool>{profile.xflag != 0, profile.yflag != 0, profile.zflag != 0}.as<double>();
}

std::vector<BinVelocity> velocities_of(const ComputeTempProfile& compute) {
  std::vector<BinVelocity> bins(compute.nbins);
  const bool has_measured = compute.bin != nullptr;
  if (!has_measured) return bins;
  const Vec3d binned = binned_components(compute);
  for (int bin = 0; bin < compute.nbins; ++bin) {
    const double* column = compute.binave[bin];
    for (int axis = 0; axis < 3; ++axis) {
      if (binned[axis] != 0) bins[bin].velocity.set(axis, *column++);
    }
  }
  return bins;
}

std::vector<BinVelocity> velocities_of(const ComputeTempChunk& compute) {
  std::vector<BinVelocity> bins(compute.cchunk->nchunk, {{}, -1});
  if (compute.comstep < 0 || compute.maxchunk < compute.cchunk->nchunk) return bins;
  for (std::size_t bin = 0; bin < bins.size(); ++bin)
    bins[bin] = {vector_at(compute.vcmall[bin]), compute.comstep};
  return bins;
}

void set_velocities(ComputeTempProfile& compute, const std::vector<BinVelocity>& bins) {
  const Vec3d binned = binned_components(compute);
  for (int bin = 0; bin < compute.nbins; ++bin) {
    double* column = compute.binave[bin];
    for (int axis = 0; axis < 3; ++axis) {
      if (binned[axis] != 0) *column++ = bins[bin].velocity[axis];
    }
  }
}

void set_velocities(ComputeTempChunk& compute, const std::vector<BinVelocity>& bins) {
  if (compute.comflag == 0) return;
  make_room(compute, bins.size());
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    for (int axis = 0; axis < 3; ++axis) compute.vcmall[bin][axis] = bins[bin].velocity[axis];
  }
  compute.comstep = bins.front().step;
}

void sort_into_bins(ComputeTempProfile& compute) {
  compute.bin_setup();
  compute.bin_assign();
}

// The chunks are assigned once a step, and this time must not count.
void sort_into_bins(ComputeTempChunk& compute) {
  const bigint last = std::exchange(compute.cchunk->invoked_ichunk, -1);
  compute.cchunk->compute_ichunk();
  compute.cchunk->invoked_ichunk = last;
}

void fill_array(ComputeTempProfile& compute, BinVelocities& bins) {
  const std::vector<BinContent> contents = bins.read_contents(binned_components(compute));
  double count = 0;
  for (const BinContent& content : contents) count += content.count;
  const double per_atom = compute.domain->dimension - (compute.extra_dof + compute.fix_dof) / count;
  for (int bin = 0; bin < compute.nbins; ++bin) {
    const BinContent& content = contents[bin];
    compute.array[bin][0] = content.count;
    compute.array[bin][1] = temperature_of(*compute.force, content.thermal,
                                           per_atom * content.count - compute.nstreaming);
  }
}

void fill_array(ComputeTempChunk& compute, BinVelocities& bins) {
  const std::vector<BinContent> contents = bins.read_contents({1, 1, 1});
  const std::vector<BinVelocity> velocities = bins.download();
  make_room(compute, contents.size());
  compute.size_array_rows = compute.nchunk;
  const double to_energy = compute.force->mvv2e / 2;
  for (int bin = 0; bin < compute.nchunk; ++bin) {
    const BinContent& content = contents[bin];
    for (int column = 0; column < compute.nvalues; ++column) {
      double& value = compute.array[bin][column];
      if (compute.which[column] == lammps_enum::chunk_temperature) {
        value =
            temperature_of(*compute.force, compute.comflag != 0 ? content.thermal : content.whole,
                           compute.cdof + compute.adof * content.count);
      } else if (compute.which[column] == lammps_enum::chunk_centre_energy) {
        value = to_energy * content.mass * norm_sq(velocities[bin].velocity);
      } else {
        value = to_energy * content.thermal;
      }
    }
  }
}

}  // namespace tessera
