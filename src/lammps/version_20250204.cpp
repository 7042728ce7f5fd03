// LAMMPS 4 Feb 2025.
#include <algorithm>
#include <cstdio>

#include "compute_chunk_spread_atom.h"
#include "compute_gyration_shape.h"
#include "compute_gyration_shape_chunk.h"
#include "dump.h"
#include "fix_deform.h"
#include "fix_langevin.h"
#include "fix_nvt_sllod.h"
#include "src/lammps/chunk_computes.h"
#include "src/lammps/inputs.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"
#include "src/lammps/version.h"
#include "update.h"
#include "variable.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

template <class Reader>
void rename_computes_before(Modify& modify, const char* style) {
  if (modify.compute_map->count(style) == 0) return;
  (*modify.compute_map)[style] = [](LAMMPS* lmp, int count, char** words) -> Compute* {
    for (Compute* compute : all_computes(lmp->modify)) use_plain_name(compute->style);
    return new Reader(lmp, count, words);
  };
}

}  // namespace

void show_plain_names_to_readers(Modify& modify) {
  rename_computes_before<ComputeChunkSpreadAtom>(modify, "chunk/spread/atom");
  rename_computes_before<ComputeGyrationShape>(modify, "gyration/shape");
  rename_computes_before<ComputeGyrationShapeChunk>(modify, "gyration/shape/chunk");
}

bool wraps_centres(const ComputeCOMChunk& /*compute*/) { return false; }
bool has_superellipsoids(const Atom& /*atom*/) { return false; }
bool is_isochoric(const FixNH& /*fix*/) { return false; }
bool stores_forces(const FixShake& /*fix*/) { return false; }
bool stores_selectively(const FixStoreState& /*fix*/) { return false; }
bool uses_gjf(const FixLangevin& fix) { return fix.gjfflag != 0; }

int molecule_rule(const Fix& /*bond_create*/) { return 0; }

int excluded_group(const FixGroup& /*fix*/) { return 0; }
const char* widening_keyword(const FixGroup& /*fix*/) { return nullptr; }
std::array<const char*, 3> normal_variables(const RegPlane& /*plane*/) { return {}; }

SllodOptions sllod_options(const FixNVTSllod& fix) { return {true, fix.psllod_flag != 0, false}; }

Compute* inner_temperature(const ComputeTempDeform& /*compute*/) { return nullptr; }

bool deforms_before_forces(const FixDeform& /*fix*/) { return false; }

// A flip of yz adds xy to xz. The device keeps that, and this version undoes it when it next acts.
std::string flip_obstacle(const FixDeform& fix) {
  return fix.flipflag != 0 && fix.dimflag[3] != 0 && fix.dimflag[4] != 0 ? "both xz and yz" : "";
}

void set_strain_clock(FixDeform& /*fix*/, const Update& /*update*/) {}
Vec3d tilt_shifts(const FixDeform& /*fix*/) { return {}; }
void set_tilt_shifts(FixDeform& /*fix*/, Vec3d /*shifts*/) {}

void place_wall_images(FixWall& /*fix*/, Domain* /*domain*/) {}
void place_wall_images(FixWallReflect& /*fix*/, Domain* /*domain*/) {}

void close_file(Dump& dump) {
  dump.compressed != 0 ? platform::pclose(dump.fp) : std::fclose(dump.fp);
  dump.fp = nullptr;
}

// Nothing marks a trial. Those of Monte Carlo fixes come before the step's own evaluation, and do
// no harm.
bool is_trial(const LAMMPS& lmp, const Pair& /*pair*/) {
  const auto computes = all_computes(lmp.modify);
  return std::any_of(computes.begin(), computes.end(), [&](const Compute* compute) {
    return among(compute->style, "fep fep/ta") && compute->invoked_vector == lmp.update->ntimestep;
  });
}

const char* variable_style(const Variable& variables, int index) {
  if (index < 0 || index >= variables.nvar) return nullptr;
  return Variable::varstyles[variables.style[index]].c_str();
}

std::string variable_definition(const Variable& variables, int index) {
  return variables.data[index][0];
}

char*& formula_of(Variable& variables, int index) { return variables.data[index][0]; }

// BUFEXTRA in comm.cpp.
const int exchange_allowance = 1024;

bool has_swapped_types(const LAMMPS_NS::Compute& /*rdf*/, int /*histogram*/) { return false; }

}  // namespace tessera
