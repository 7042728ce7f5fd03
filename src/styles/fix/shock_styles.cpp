// The fixes of the SHOCK package that hold a periodic box behind a shock front.
#include "fix_msst.h"
#include "fix_nphug.h"
#include "lib/integrators/msst.h"
#include "src/core/force_styles.h"
#include "src/core/registry.h"
#include "src/lammps/hybrids.h"
#include "src/lammps/lists.h"
#include "src/lammps/potential_energy.h"
#include "src/lammps/shock_fixes.h"
#include "src/styles/fix/nose_hoover_gpu.h"

namespace tessera {
namespace {

using LAMMPS_NS::Compute, LAMMPS_NS::Fix;

template <class Style>
bool tallies_on_device(const Style& style, const std::string& name) {
  if (const ForceStyle* ours = on_device(&style)) return ours->computes();
  const auto subs = sub_styles(style);
  if (subs.empty()) return is_placeholder(name);
  return std::all_of(subs.begin(), subs.end(),
                     [](const auto& sub) { return tallies_on_device(*sub.style, sub.name); });
}

// What the compute has besides the device's tallies and the tail correction, or nothing.
std::string energy_obstacle(const LAMMPS_NS::LAMMPS& lmp, const Compute& energy) {
  if (!is_whole_energy(energy)) return "an energy compute of its own";
  for (const Fix* fix : all_fixes(lmp.modify)) {
    // Constraints have an energy only in a minimization.
    if (fix->energy_global_flag != 0 && fix->thermo_energy != 0 &&
        !among(fix->style, "shake rattle")) {
      return fmt::format("the energy of fix {}", fix->id);
    }
  }
  std::string obstacle;
  for_each_force_style(lmp, [&](auto& style, const char* kind, const std::string& name) {
    if (!tallies_on_device(style, name))
      obstacle = fmt::format("the energy of {}_style {}", kind, name);
  });
  return obstacle;
}

// Fix nphug: fix npt with a target temperature that the device works out from each step's energy.
class NphugGPU final : public NoseHooverGPU<LAMMPS_NS::FixNPHug> {
 public:
  using NoseHooverGPU::NoseHooverGPU;

  std::string obstacle() const override {
    return first_obstacle({NoseHooverGPU::obstacle(), energy_obstacle(*lmp, *energy())});
  }
  std::vector<const Compute*> computes_of_output() const override { return {pressure, energy()}; }

  void begin_step(LAMMPS_NS::bigint step) override {
    NoseHooverGPU::begin_step(step);
    energy()->addstep(step + 1);
  }

 private:
  Compute* energy() const { return energy_of_nphug(*this); }

  void amend(NoseHooverSettings& settings, NoseHooverState& state) const override {
    settings.hugoniot = hugoniot_of(*this);
    settings.hugoniot.tail_energy = tail_energy(*lmp);
    state.potential_energy = held_energy(*lmp);
    state.thermostat.keeps_masses = true;
  }
};

// Fix msst. Its outputs and its restart record are the CPU class's, from the device's state.
class MsstGPU final : public FixOnDevice<LAMMPS_NS::FixMSST, Msst> {
 public:
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    const MsstMembers msst = members_of_msst(*this);
    if (msst.uses_dftb) return "dftb";
    // The CPU then kicks an atom by the mass of its type, and counts its own in the pressure.
    if (atom->rmass_flag != 0) return "per-atom masses";
    if (domain->nonperiodic != 0) return "a box that is not periodic";
    for (const Fix* fix : all_fixes(modify)) {
      if (fix->rigid_flag != 0) return "rigid bodies";
    }
    if (!among(msst.temperature->style, "temp"))
      return fmt::format("compute {}", msst.temperature->style);
    return pressure_obstacle(*msst.pressure, *msst.temperature);
  }

  std::vector<const Compute*> computes_of_output() const override {
    const MsstMembers msst = members_of_msst(*this);
    return {msst.temperature, msst.pressure, msst.energy};
  }

  StepAction& send_state() override {
    const MsstMembers msst = members_of_msst(*this);
    const Tensor<double> held =
        held_virial(static_cast<const LAMMPS_NS::ComputePressure&>(*msst.pressure), world);
    action().upload({groupbit, msst.temperature->groupbit, msst.axis, time_step(), msst.shock_speed,
                     msst.cell_mass, msst.viscosity, msst.total_mass, msst.initial_volume,
                     msst.initial_pressure,
                     read_gauge(*force, lammps_enum::anisotropic, lammps_enum::uncoupled),
                     alone_between_steps(*modify, this)},
                    {msst.volume_rate, msst.speeds_sq, msst.lagrangian_position, held, {}});
    return action();
  }

  void fetch_state() override {
    const MsstMembers msst = members_of_msst(*this);
    const MsstState& state = action().reported();
    msst.volume_rate = state.volume_rate;
    msst.speeds_sq = state.speeds_sq;
    msst.lagrangian_position = state.lagrangian_position;
  }

  // The energy is for the outputs, whose readers count on the fix to ask for it.
  void begin_step(LAMMPS_NS::bigint step) override {
    const MsstMembers msst = members_of_msst(*this);
    msst.pressure->addstep(step + 1);
    msst.energy->addstep(step + 1);
  }
};

}  // namespace

void add_shock_styles(Registry& registry) {
  registry.fix<MsstGPU>("msst/gpu");
  registry.fix<NphugGPU>("nphug/gpu");
}

}  // namespace tessera
