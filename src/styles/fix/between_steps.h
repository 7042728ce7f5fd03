#pragma once

#include "src/styles/fix/deform_gpu.h"

namespace tessera {

// Whether no other fix, except a deformation, acts between two steps' kicks of this integrator.
// After one that ends a step on the host, the state is sent anew.
inline bool alone_between_steps(const LAMMPS_NS::Modify& modify, const DeviceFix* integrator) {
  using namespace LAMMPS_NS::FixConst;
  for (int index = 0; index < modify.nfix; ++index) {
    const DeviceFix* other = device_form(modify.fix[index]);
    const int hooks = FINAL_INTEGRATE | INITIAL_INTEGRATE | (other != nullptr ? END_OF_STEP : 0);
    const bool deforms = dynamic_cast<const DeformGPU*>(other) != nullptr;
    if (other != integrator && (modify.fmask[index] & hooks) != 0 && !deforms) return false;
  }
  return true;
}

}  // namespace tessera
