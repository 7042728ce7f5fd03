#include "src/core/registry.h"

#include "fix_nvt_sllod.h"
#include "fix_press_berendsen.h"
#include "fix_temp_berendsen.h"
#include "fix_temp_rescale.h"
#include "lib/box/berendsen_barostat.h"
#include "src/lammps/style_names.h"
#include "src/lammps/version.h"
#include "src/styles/fix/nose_hoover_gpu.h"
#include "src/styles/fix/rescaling_gpu.h"

namespace tessera {

namespace {

template <class Cpu>
struct PlainRescaling : RescalingGPU<Cpu> {
  using RescalingGPU<Cpu>::RescalingGPU;

  RescalingMembers members() const override {
    return {this->temperature, this->tstr, this->t_start, this->t_stop};
  }
  double& bath_energy() override { return this->energy; }
};

struct TempRescaleGPU final : PlainRescaling<LAMMPS_NS::FixTempRescale> {
  using PlainRescaling::PlainRescaling;

  RescalingRule rule() const override { return {RescalingRule::Kind::window, fraction, t_window}; }
};

struct TempBerendsenGPU final : PlainRescaling<LAMMPS_NS::FixTempBerendsen> {
  using PlainRescaling::PlainRescaling;

  RescalingRule rule() const override {
    return {RescalingRule::Kind::berendsen, update->dt / t_period, 0};
  }
};

struct PressBerendsenGPU final : ScheduledFix<LAMMPS_NS::FixPressBerendsen, BerendsenBarostat> {
  using ScheduledFix::ScheduledFix;

  std::string obstacle() const override {
    return first_obstacle(
        {temperature_obstacle(*temperature), pressure_obstacle(*pressure, *temperature)});
  }

  bool sees_wrapping() const override { return allremap == 0; }

  StepAction& send_state() override {
    BerendsenSettings settings{};
    settings.dilate_group = allremap != 0 ? all_atoms : groupbit;
    settings.ramp = ramp();
    settings.gauge = read_gauge(*force, pstyle, pcouple);
    for (int axis = 0; axis < 3; ++axis) {
      if (p_flag[axis] == 0) continue;
      settings.start.set(axis, p_start[axis]);
      settings.stop.set(axis, p_stop[axis]);
      settings.compliance.set(axis, update->dt / p_period[axis] / bulkmodulus);
    }
    action().configure(settings, read_temperature(*lmp, *temperature));
    return action();
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    pressure->addstep(step + 1);
    ScheduledFix::begin_step(step);
  }
};

class NvtSllodGPU final : public NoseHooverGPU<LAMMPS_NS::FixNVTSllod> {
 public:
  using NoseHooverGPU::NoseHooverGPU;

  std::string obstacle() const override {
    // The CPU then applies the flow once for each loop, or measures the bias anew each time.
    if (legacy() && nc_tchain > 1) return "the legacy integrator and tloop";
    if (legacy() && !among(temperature->style, "temp/deform")) {
      return fmt::format("the legacy integrator and compute {}", temperature->style);
    }
    if (!legacy() && !peculiar() && temperature->igroup != igroup) {
      return "the temperature of another group";
    }
    return NoseHooverGPU::obstacle();
  }

 private:
  bool legacy() const { return sllod_options(*this).legacy; }
  bool peculiar() const { return sllod_options(*this).peculiar; }

  Sllod sllod() const override {
    return {legacy() ? Sllod::Scheme::legacy : Sllod::Scheme::reversible,
            sllod_options(*this).proper, peculiar(), deformation_of(*lmp)->flow()};
  }
};

}  // namespace

void add_bath_styles(Registry& registry) {
  registry.fix<DeformGPU>("deform/gpu");
  registry.fix<NvtSllodGPU>("nvt/sllod/gpu");
  registry.fix<PressBerendsenGPU>("press/berendsen/gpu");
  registry.fix<TempBerendsenGPU>("temp/berendsen/gpu");
  registry.fix<TempRescaleGPU>("temp/rescale/gpu");
}

}  // namespace tessera
