#include "src/styles/compute/temp_gpu.h"

#include <typeinfo>
#include "src/lammps/computes.h"

namespace tessera {

void TempGPU::replace_thermo_temp(LAMMPS_NS::LAMMPS* lmp) {
  const Compute* old = lmp->modify->get_compute_by_id("thermo_temp");
  // Once a run has used it, thermo output and other computes point to it.
  if (old == nullptr || typeid(*old) != typeid(ComputeTemp) || old->is_initialized() ||
      old->igroup != 0)
    return;
  const double removed_freedoms = extra_freedoms(*old);
  const int dynamic = recounts_atoms(*old) ? 1 : 0;
  lmp->modify->delete_compute("thermo_temp");
  auto& replacement =
      static_cast<TempGPU&>(*lmp->modify->add_compute("thermo_temp all temp/gpu", 0));
  replacement.extra_dof = removed_freedoms;
  replacement.dynamic_user = dynamic;
}

}  // namespace tessera
