#include "plugin/context.h"

#include "modify.h"
#include "plugin/device_choice.h"
#include "plugin/fix_gpu.h"

namespace tessera {
Context::Context(LAMMPS_NS::LAMMPS* lmp, const Options& options)
    : options(options),
      system(choose_device(lmp, options), options.precision,
             {MPI_Comm_c2f(lmp->world), options.gpu_aware}),
      forces(system),
      link(lmp, system),
      styles(lmp, forces),
      offload(lmp, system, forces, link, styles),
      resident(lmp, system, forces, link, styles, offload),
      report(lmp, system, link) {}

std::shared_ptr<Context> Context::of(LAMMPS_NS::LAMMPS* lmp) {
  LAMMPS_NS::Fix* fix = lmp->modify->get_fix_by_id(FixGPU::fix_id);
  if (fix == nullptr) {
    // dihedral_write takes differences of energies in an instance of its own.
    const bool differences =
        lmp->exename != nullptr && std::string(lmp->exename) == "DihedralWrite";
    fix = lmp->modify->add_fix(std::string(FixGPU::fix_id) + " all GPU 0" +
                               (differences ? " precision double" : ""));
  }
  return dynamic_cast<FixGPU&>(*fix).context();
}

}  // namespace tessera
