#pragma once

#include "atom.h"
#include "domain.h"
#include "lib/integrators/nose_hoover.h"
#include "modify.h"
#include "src/core/temperature_reader.h"
#include "src/lammps/pressure.h"
#include "src/lammps/version.h"
#include "src/styles/fix/between_steps.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/with_barostat.h"

namespace tessera {

// Fix nvt, npt and nph, and their sllod and asphere forms. It copies the CPU class's state to the
// device and back, so that restart files and output stay LAMMPS's own.
template <class Cpu, Particles particles = Particles::points>
class NoseHooverGPU : public WithBarostat<Cpu, NoseHoover> {
 public:
  NoseHooverGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
      : WithBarostat<Cpu, NoseHoover>(lmp, count, arguments) {
    // LAMMPS sets these in the first run, but reads them for the energy in a minimization before
    // it.
    this->p_hydro = 0;
    for (double& stress : this->sigma) stress = 0;
  }

  void init() override {
    WithBarostat<Cpu, NoseHoover>::init();
    warn_of_unset_freedoms(*this->lmp, *this->temperature);
  }

  std::string obstacle() const override {
    if (max(this->mtchain, this->mpchain) > Chain::max_length) {
      return fmt::format("a chain longer than {}", Chain::max_length);
    }
    // The CPU's first half step still sees the region where the step before has left it.
    if (has_moving_region(*this->temperature)) return "the temperature of a moving region";
    return first_obstacle({temperature_obstacle(*this->temperature),
                           this->pstat_flag != 0 ? barostat_obstacle() : ""});
  }

  bool sees_wrapping() const override { return this->pstat_flag != 0 && this->allremap == 0; }

  StepAction& send_state() override {
    NoseHooverState state{};
    state.step = this->time_step();
    state.ramp = this->ramp();
    state.atom_count = static_cast<double>(this->atom->natoms);
    state.boltzmann = this->force->boltz;
    state.gauge.kinetic_to_energy = this->force->mvv2e;
    if (this->tstat_flag != 0) describe(state.thermostat);
    if (this->pstat_flag != 0) this->describe_barostat(state, this->pdrag_factor);
    exchange(state, {Toward::device});
    NoseHooverSettings chosen = settings();
    amend(chosen, state);
    this->action().upload(chosen, state);
    return this->action();
  }

  void fetch_state() override {
    NoseHooverState state = this->action().reported();
    exchange(state, {Toward::host});
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    if (this->pstat_flag != 0) this->pressure->addstep(step + 1);
  }

 protected:
  virtual Sllod sllod() const { return {}; }
  // The last word on what is sent to the device.
  virtual void amend(NoseHooverSettings& /*settings*/, NoseHooverState& /*state*/) const {}

 private:
  std::string barostat_obstacle() const {
    if (is_isochoric(*this)) return "isochoric";
    // Scaling a part of the atoms would move their centre of mass.
    if (this->igroup != 0 && this->igroup != this->temperature->igroup &&
        removes_drift(*this->temperature)) {
      return "compute temp/com of another group";
    }
    return gauges_all_atoms() ? "" : pressure_obstacle(*this->pressure, *this->temperature);
  }

  // As after `fix_modify temp T press thermo_press`, which Drude models use.
  bool gauges_all_atoms() const {
    if (this->pstat_flag == 0 || !among(this->style, "npt nph") ||
        !is_whole_pressure(*this->pressure))
      return false;
    const LAMMPS_NS::Compute& own = *this->temperature;
    const LAMMPS_NS::Compute& gauged =
        *temperature_of(static_cast<const LAMMPS_NS::ComputePressure&>(*this->pressure));
    const bool covers_group =
        own.igroup == this->igroup || (own.igroup == 0 && !removes_drift(own));
    return &gauged != &own && among(gauged.style, "temp") && gauged.igroup == 0 &&
           among(own.style, "temp temp/com") && covers_group;
  }

  NoseHooverSettings settings() const {
    NoseHooverSettings settings{this->groupbit,
                                {particles},
                                this->allremap != 0 ? all_atoms : this->dilate_group_bit,
                                read_temperature(*this->lmp, *this->temperature),
                                sllod()};
    std::optional<Bias>& bias = settings.temperature.bias;
    if (settings.sllod.scheme != Sllod::Scheme::none && !bias) bias.emplace();
    // A bias may depend on the positions and the box, which a deformation changes.
    Deformation* deformation = deformation_of(*this->lmp);
    settings.undisturbed =
        alone_between_steps(*this->modify, this) && (deformation == nullptr || !bias);
    if (settings.undisturbed) settings.deformation = deformation;
    settings.gauges_all_atoms = gauges_all_atoms();
    return settings;
  }

  void describe(Thermostat& thermostat) const {
    thermostat.enabled = true;
    thermostat.start = this->t_start;
    thermostat.stop = this->t_stop;
    thermostat.frequency = this->t_freq;
    thermostat.chain.length = this->mtchain;
    thermostat.chain.substeps = this->nc_tchain;
    thermostat.chain.drag_factor = this->tdrag_factor;
  }

  // Pairs each value that a step changes with its place on the device, for a copy either way.
  void exchange(NoseHooverState& state, StateCopy copy) {
    copy(&this->tdof, &state.degrees_of_freedom, 1);
    copy(&this->ke_target, &state.thermostat.kinetic_target, 1);
    copy(&this->t_target, &state.thermostat.target, 1);
    copy(&this->t_current, &state.thermostat.current, 1);
    copy.chain(state.thermostat.chain, this->eta, this->eta_dot, this->eta_dotdot, this->eta_mass);
    if (state.barostat.enabled) this->exchange_barostat(state.barostat, copy);
  }
};

}  // namespace tessera
