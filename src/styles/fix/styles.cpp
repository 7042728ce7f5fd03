#include "src/core/registry.h"

#include "fix_nph.h"
#include "fix_npt.h"
#include "fix_nvt.h"
#include "library.h"
#include "src/styles/fix/cmap_gpu.h"
#include "src/styles/fix/langevin_gpu.h"
#include "src/styles/fix/nose_hoover_gpu.h"
#include "src/styles/fix/nve_gpu.h"
#include "src/styles/fix/rattle_gpu.h"
#include "src/styles/fix/shake_gpu.h"

namespace tessera {

void add_fix_styles(Registry& registry) {
  if (lammps_config_has_package("COLLOID") != 0) add_colloid_wall(registry);
  add_dynamic_group(registry);
  if (lammps_config_has_package("EXTRA-FIX") != 0) {
    add_electron_stopping(registry);
    add_steering_fixes(registry);
  }
  add_atom_samplers(registry);
  add_dt_reset(registry);
  add_external(registry);
  add_force_fixes(registry);
  add_heat_fixes(registry);
  add_indenter(registry);
  add_move(registry);
  add_restraint_fixes(registry);
  add_sphere_fixes(registry);
  add_swap_fixes(registry);
  add_wall_fixes(registry);
  registry.fix<CmapGPU>("cmap/gpu");
  registry.fix<LangevinGPU>("langevin/gpu");
  registry.fix<NoseHooverGPU<LAMMPS_NS::FixNPH>>("nph/gpu");
  registry.fix<NoseHooverGPU<LAMMPS_NS::FixNPT>>("npt/gpu");
  registry.fix<NoseHooverGPU<LAMMPS_NS::FixNVT>>("nvt/gpu");
  registry.fix<NveGPU>("nve/gpu");
  registry.fix<NveLimitGPU>("nve/limit/gpu");
  registry.fix<RattleGPU>("rattle/gpu");
  registry.fix<ShakeGPU>("shake/gpu");
}

}  // namespace tessera
