#include "fix/langevin_gpu.h"
#include "fix/nose_hoover_gpu.h"
#include "fix/shake_gpu.h"
#include "fix/simple_fixes.h"
#include "fix_nph.h"
#include "fix_npt.h"
#include "fix_nvt.h"
#include "plugin/registry.h"

namespace tessera {

void add_fix_styles(Registry& registry) {
  registry.fix<AddForceGPU>("addforce/gpu");
  registry.fix<Enforce2dGPU>("enforce2d/gpu");
  registry.fix<LangevinGPU>("langevin/gpu");
  registry.fix<NoseHooverGPU<LAMMPS_NS::FixNPH>>("nph/gpu");
  registry.fix<NoseHooverGPU<LAMMPS_NS::FixNPT>>("npt/gpu");
  registry.fix<NoseHooverGPU<LAMMPS_NS::FixNVT>>("nvt/gpu");
  registry.fix<NveGPU>("nve/gpu");
  registry.fix<SetForceGPU>("setforce/gpu");
  registry.fix<ShakeGPU>("shake/gpu");
}

}  // namespace tessera
