#include "src/styles/compute/temp_gpu.h"

#include <map>
#include <mutex>
#include <typeinfo>

#include "atom.h"
#include "src/core/atoms/host_atoms.h"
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

// Each run starts and ends with this on the host, which a driver of short runs feels.
double TempGPU::compute_scalar() {
  if (!context_ || atoms_on_device() || counts_anew(*this) || dof < 0)
    return PlainTemperatureGPU::compute_scalar();
  const LAMMPS_NS::Atom& atoms = *atom;
  std::map<int, double> of_piece;  // so that the order of the sum is fixed
  std::mutex guard;
  context_->threads.for_each_piece(atoms.nlocal, [&](int begin, int end) {
    double sum = 0;
    for (int index = begin; index < end; ++index) {
      if ((atoms.mask[index] & groupbit) == 0) continue;
      sum += norm_sq(as_vectors(atoms.v)[index]) *
             (atoms.rmass != nullptr ? atoms.rmass[index] : atoms.mass[atoms.type[index]]);
    }
    const std::lock_guard lock(guard);
    of_piece[begin] = sum;
  });
  double total = 0;
  for (const auto& [begin, sum] : of_piece) total += sum;
  invoked_scalar = update->ntimestep;
  return scalar = context_->system.ranks.sum(total) * tfactor;
}

}  // namespace tessera
