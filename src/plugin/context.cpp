#include "plugin/context.h"

#include "modify.h"
#include "plugin/fix_gpu.h"
#include "runtime/error.h"

namespace tessera {
namespace {

int choose_device(const Options& options) {
  const int found = Device::count();
  if (options.first_gpu + max(options.gpus, 1) > found) {
    throw Error(fmt::format(
        "package gpu asks for {} GPU(s) from ID {} on, but {} were found. Ask for fewer, or check "
        "CUDA_VISIBLE_DEVICES",
        max(options.gpus, 1), options.first_gpu, found));
  }
  return options.first_gpu;
}

}  // namespace

Context::Context(LAMMPS_NS::LAMMPS* lmp, const Options& options)
    : options(options),
      system(choose_device(options), options.precision),
      forces(system),
      link(lmp, system),
      styles(lmp, forces),
      offload(lmp, system, forces, link, styles),
      resident(lmp, system, forces, link, styles, offload),
      report(lmp, system) {}

std::shared_ptr<Context> Context::of(LAMMPS_NS::LAMMPS* lmp) {
  LAMMPS_NS::Fix* fix = lmp->modify->get_fix_by_id(FixGPU::fix_id);
  if (fix == nullptr) fix = lmp->modify->add_fix(std::string(FixGPU::fix_id) + " all GPU 0");
  return dynamic_cast<FixGPU&>(*fix).context();
}

}  // namespace tessera
