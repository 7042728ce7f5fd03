#include "compute/temp_gpu.h"

#include <algorithm>
#include <typeinfo>

#include "force.h"
#include "modify.h"
#include "plugin/fix_gpu.h"
#include "plugin/plain_name.h"
#include "update.h"

namespace tessera {

void TempGPU::replace_thermo_temp(LAMMPS_NS::LAMMPS* lmp) {
  const Compute* old = lmp->modify->get_compute_by_id("thermo_temp");
  // Once a run has used it, thermo output and other computes point to it.
  if (old == nullptr || typeid(*old) != typeid(ComputeTemp) || old->is_initialized() ||
      old->igroup != 0)
    return;
  const double removed_freedoms = old->*&TempGPU::extra_dof;
  const int dynamic = old->*&TempGPU::dynamic_user;
  lmp->modify->delete_compute("thermo_temp");
  auto& replacement =
      static_cast<TempGPU&>(*lmp->modify->add_compute("thermo_temp all temp/gpu", 0));
  replacement.extra_dof = removed_freedoms;
  replacement.dynamic_user = dynamic;
}

void TempGPU::post_constructor() { use_plain_name(style); }

void TempGPU::init() {
  const auto* package = dynamic_cast<FixGPU*>(modify->get_fix_by_id(FixGPU::fix_id));
  context_ = package != nullptr ? package->context() : nullptr;
}

double TempGPU::compute_scalar() {
  if (!atoms_on_device()) return ComputeTemp::compute_scalar();
  invoked_scalar = update->ntimestep;
  if (dynamic != 0) dof_compute();
  scalar = context_->resident.kinetic_sum(groupbit).trace() * tfactor;
  return scalar;
}

void TempGPU::compute_vector() {
  if (!atoms_on_device()) return ComputeTemp::compute_vector();
  invoked_vector = update->ntimestep;
  std::fill_n(vector, 6, 0.0);
  add_virial(context_->resident.kinetic_sum(groupbit) * force->mvv2e, vector);
}

}  // namespace tessera
