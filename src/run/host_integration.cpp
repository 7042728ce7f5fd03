#include "src/run/host_integration.h"

#include <utility>

#include "modify.h"
#include "output.h"
#include "src/styles/fix/nve_gpu.h"
#include "update.h"

namespace tessera {
namespace {

// Null unless it is the only fix that acts between this step's forces and the next one's move.
NveGPU* lone_nve(const LAMMPS_NS::LAMMPS& lmp) {
  const LAMMPS_NS::Modify& modify = *lmp.modify;
  const bool alone =
      modify.n_initial_integrate == 1 && modify.n_final_integrate == 1 && modify.n_end_of_step == 0;
  for (int index = 0; alone && index < modify.nfix; ++index) {
    if (auto* nve = dynamic_cast<NveGPU*>(modify.fix[index])) return nve;
  }
  return nullptr;
}

}  // namespace

void HostIntegration::begin_step(int vflag) {
  if (owing_ == nullptr) return lmp_.modify->initial_integrate(vflag);
  std::exchange(owing_, nullptr)->cross_steps();
}

void HostIntegration::end_step() {
  owing_ = lmp_.update->ntimestep != lmp_.output->next ? lone_nve(lmp_) : nullptr;
  if (owing_ == nullptr) lmp_.modify->final_integrate();
}

void HostIntegration::close() {
  if (owing_ != nullptr) std::exchange(owing_, nullptr)->final_integrate();
}

}  // namespace tessera
