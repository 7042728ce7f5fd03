#include "src/core/registry.h"

#include "src/styles/kspace/ewald_gpu.h"
#include "src/styles/kspace/pppm_gpu.h"

namespace tessera {

void add_kspace_styles(Registry& registry) {
  registry.kspace<EwaldGPU>("ewald/gpu");
  registry.kspace<PppmGPU<LAMMPS_NS::PPPM>>("pppm/gpu");
  registry.kspace<PppmCgGPU>("pppm/cg/gpu");
  registry.kspace<PppmTip4pGPU>("pppm/tip4p/gpu");
}

}  // namespace tessera
