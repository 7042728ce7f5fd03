// The ASPHERE package's integrators.

#include "fix_nph_asphere.h"
#include "fix_npt_asphere.h"
#include "fix_nve_asphere.h"
#include "fix_nvt_asphere.h"
#include "lib/integrators/velocity_verlet.h"
#include "src/core/registry.h"
#include "src/styles/fix/nose_hoover_gpu.h"

namespace tessera {

namespace {

struct NveAsphere final : FixOnDevice<LAMMPS_NS::FixNVEAsphere, VelocityVerlet> {
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    return has_superellipsoids(*atom) ? "superellipsoids" : "";
  }

  StepAction& send_state() override {
    action().configure(groupbit, time_step(), {Particles::ellipsoids});
    return action();
  }
};

}  // namespace

void add_asphere_integrators(Registry& registry) {
  using namespace LAMMPS_NS;
  registry.fix<NoseHooverGPU<FixNPHAsphere, Particles::ellipsoids>>("nph/asphere/gpu");
  registry.fix<NoseHooverGPU<FixNPTAsphere, Particles::ellipsoids>>("npt/asphere/gpu");
  registry.fix<NoseHooverGPU<FixNVTAsphere, Particles::ellipsoids>>("nvt/asphere/gpu");
  registry.fix<NveAsphere>("nve/asphere/gpu");
}

}  // namespace tessera
