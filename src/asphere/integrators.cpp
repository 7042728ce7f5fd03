// The ASPHERE package's integrators and temperature.

#include "asphere/styles.h"
#include "compute/device_temperature.h"
#include "compute_temp_asphere.h"
#include "fix/nose_hoover_gpu.h"
#include "fix_nph_asphere.h"
#include "fix_npt_asphere.h"
#include "fix_nve_asphere.h"
#include "fix_nvt_asphere.h"
#include "integrate/velocity_verlet.h"
#include "plugin/private_members.h"

namespace tessera {

TESSERA_EXPOSE(AsphereMode, LAMMPS_NS::ComputeTempAsphere::mode);

namespace {

struct TempAsphere final : TemperatureGPU<LAMMPS_NS::ComputeTempAsphere> {
  using TemperatureGPU::TemperatureGPU;

  std::optional<KineticGroups> groups() const override {
    if (tempbias != 0 || has_superellipsoids(*atom)) return std::nullopt;
    const bool rotation_alone = this->*member(AsphereMode{}) == 0;
    return KineticGroups{rotation_alone ? 0 : groupbit, groupbit};
  }
};

struct NveAsphere final : FixOnDevice<LAMMPS_NS::FixNVEAsphere, VelocityVerlet> {
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    return has_superellipsoids(*atom) ? "superellipsoids" : "";
  }

  StepAction& send_state() override {
    action().configure(groupbit, time_step(), true);
    return action();
  }
};

}  // namespace

void add_asphere_integrators(Registry& registry) {
  registry.compute<TempAsphere>("temp/asphere/gpu");
  registry.fix<NoseHooverGPU<LAMMPS_NS::FixNPHAsphere, true>>("nph/asphere/gpu");
  registry.fix<NoseHooverGPU<LAMMPS_NS::FixNPTAsphere, true>>("npt/asphere/gpu");
  registry.fix<NoseHooverGPU<LAMMPS_NS::FixNVTAsphere, true>>("nvt/asphere/gpu");
  registry.fix<NveAsphere>("nve/asphere/gpu");
}

}  // namespace tessera
