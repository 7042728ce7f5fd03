// LAMMPS 4 Jul 2026.
#include "atom.h"
#include "comm.h"
#include "compute_temp_deform.h"
#include "dump.h"
#include "fix/plane_wall_fix.h"
#include "fix_deform.h"
#include "fix_nvt_sllod.h"
#include "fix_shake.h"
#include "fix_wall_harmonic_outside.h"
#include "fix_wall_reflect.h"
#include "pair.h"
#include "plugin/lammps_version.h"
#include "plugin/private_members.h"
#include "plugin/registry.h"
#include "variable.h"

namespace tessera {

using namespace LAMMPS_NS;

TESSERA_EXPOSE(Isochoric, FixNH::isochoric);
TESSERA_EXPOSE(ShakeStores, FixShake::store_flag);
TESSERA_EXPOSE(SllodScheme, FixNVTSllod::integrator);
TESSERA_EXPOSE(SllodProper, FixNVTSllod::psllod_flag);
TESSERA_EXPOSE(SllodPeculiar, FixNVTSllod::peculiar_flag);
TESSERA_EXPOSE(Definitions, Variable::variables);

namespace {

// These name the protected members; they are never instantiated.
struct DeformMembers : FixDeform {
  using FixDeform::dt, FixDeform::end_flag, FixDeform::nsteps, FixDeform::nsteps_total,
      FixDeform::set;
};
template <class Wall>
struct WallMembers : Wall {
  using Wall::coord0, Wall::imgparms, Wall::nwall, Wall::wallwhich;
};
struct DumpFile : Dump {
  using Dump::fp;
};

template <class Wall>
void place_images(Wall& fix, Domain* domain) {
  using Members = WallMembers<Wall>;
  for (int wall = 0; wall < fix.*&Members::nwall; ++wall) {
    FixWall::update_image_plane(wall, (fix.*&Members::wallwhich)[wall],
                                (fix.*&Members::coord0)[wall], fix.*&Members::imgparms, domain);
  }
}

}  // namespace

void add_styles_of_version(Registry& registry) {
  registry.fix<FlatWallGPU<FixWallHarmonicOutside, WallPotential::Form::harmonic_behind>>(
      "wall/harmonic/outside/gpu");
}

bool has_superellipsoids(const Atom& atom) { return atom.superellipsoid_flag != 0; }
bool is_isochoric(const FixNH& fix) { return fix.*member(Isochoric{}) != 0; }
bool stores_forces(const FixShake& fix) { return fix.*member(ShakeStores{}) != 0; }
bool uses_gjf(const FixLangevin& /*fix*/) { return false; }

SllodOptions sllod_options(const FixNVTSllod& fix) {
  // The second value of an enumeration without a name.
  const bool legacy = static_cast<int>(fix.*member(SllodScheme{})) == 1;
  return {legacy, fix.*member(SllodProper{}) != 0, fix.*member(SllodPeculiar{}) != 0};
}

Compute* inner_temperature(const ComputeTempDeform& compute) { return compute.temperature; }

bool deforms_before_forces(const FixDeform& fix) { return fix.*&DeformMembers::end_flag == 0; }

std::string flip_obstacle(const FixDeform& /*fix*/) { return {}; }

void set_strain_clock(FixDeform& fix, const Update& update) {
  fix.*& DeformMembers::nsteps = update.ntimestep - update.beginstep;
  fix.*& DeformMembers::nsteps_total = update.endstep - update.beginstep;
  fix.*& DeformMembers::dt = update.dt;
}

Vec3d tilt_shifts(const FixDeform& fix) {
  const auto* set = fix.*&DeformMembers::set;
  return {set[3].cumulative_shift, set[4].cumulative_shift, set[5].cumulative_shift};
}

void set_tilt_shifts(FixDeform& fix, Vec3d shifts) {
  for (int k = 0; k < 3; ++k) (fix.*&DeformMembers::set)[3 + k].cumulative_shift = shifts[k];
}

void place_wall_images(FixWall& fix, Domain* domain) { place_images(fix, domain); }
void place_wall_images(FixWallReflect& fix, Domain* domain) { place_images(fix, domain); }

void close_file(Dump& dump) { dump.*& DumpFile::fp = nullptr; }

bool is_trial(const LAMMPS& /*lmp*/, const Pair& pair) { return pair.eflag_only != 0; }

const char* variable_style(const Variable& variables, int index) {
  return variables.get_style(index);
}

std::string variable_definition(const Variable& variables, int index) {
  return (variables.*member(Definitions{}))[index].data[0];
}

const int exchange_allowance = Comm::BUFEXTRA;

}  // namespace tessera
