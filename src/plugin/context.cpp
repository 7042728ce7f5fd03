#include "plugin/context.h"

#include "modify.h"
#include "plugin/device_choice.h"
#include "plugin/fix_gpu.h"

namespace tessera {
Context::Context(LAMMPS_NS::LAMMPS* lmp, const Options& options)
    : options(options),
      system(choose_device(lmp, options), options.precision.value_or(Precision::mixed),
             {MPI_Comm_c2f(lmp->world), options.gpu_aware}),
      forces(system),
      precision(lmp, system, forces, options.precision),
      link(lmp, system),
      styles(lmp, forces),
      offload(lmp, system, forces, precision, link, styles),
      resident(lmp, system, forces, precision, link, styles, offload),
      report(lmp, system, precision, link) {}

std::shared_ptr<Context> Context::of(LAMMPS_NS::LAMMPS* lmp) {
  LAMMPS_NS::Fix* fix = lmp->modify->get_fix_by_id(FixGPU::fix_id);
  if (fix == nullptr) fix = lmp->modify->add_fix(std::string(FixGPU::fix_id) + " all GPU 0");
  return dynamic_cast<FixGPU&>(*fix).context();
}

}  // namespace tessera
