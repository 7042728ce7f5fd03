#pragma once

#include <algorithm>
#include <typeinfo>

#include "atom.h"
#include "compute/pressure_parts.h"
#include "compute/temp_gpu.h"
#include "domain.h"
#include "fix/fix_on_device.h"
#include "integrate/nose_hoover.h"
#include "pair.h"

namespace tessera {

// Fix nvt, npt and nph, and those that also turn ellipsoids. The CPU class's members stay the
// record, for restart files and output.
template <class Cpu, bool turns = false>
class NoseHooverGPU final : public FixOnDevice<Cpu, NoseHoover> {
 public:
  using FixOnDevice<Cpu, NoseHoover>::FixOnDevice;

  std::string obstacle() const override {
    const LAMMPS_NS::Compute& temperature = *this->temperature;
    if (!temperature_groups()) return fmt::format("compute {}", temperature.style);
    if (max(this->mtchain, this->mpchain) > Chain::max_length) {
      return fmt::format("a chain longer than {}", Chain::max_length);
    }
    // The device keeps one count of degrees of freedom through a step.
    if (this->domain->nonperiodic != 0 && TempGPU::recounts_atoms(temperature)) {
      return "dynamic/dof in a box that atoms can leave";
    }
    if (this->pstat_flag == 0) return {};
    if (this->isochoric != 0) return "isochoric";
    if (this->domain->nonperiodic == 2) return "a shrink-wrapped box";
    if (!is_whole_pressure(*this->pressure) || temperature_of(pressure_compute()) != &temperature) {
      return "a pressure compute of its own";
    }
    return {};
  }

  StepAction& send_state() override {
    const LAMMPS_NS::Force& force = *this->force;
    NoseHooverState state{};
    state.group = this->groupbit;
    state.turns = turns;
    state.temperature = *temperature_groups();
    state.step = this->time_step();
    state.ramp = this->ramp();
    state.atom_count = static_cast<double>(this->atom->natoms);
    state.degrees_of_freedom = this->temperature->dof;
    state.boltzmann = force.boltz;
    state.kinetic_to_energy = force.mvv2e;
    state.energy_to_pressure = force.nktv2p;
    if (this->tstat_flag != 0) describe(state.thermostat);
    if (this->pstat_flag != 0) {
      describe(state.barostat);
      state.dilate_group = this->allremap != 0 ? 0 : this->dilate_group_bit;
      state.virial = held_virial(pressure_compute(), this->world);
      if (force.pair != nullptr && force.pair->tail_flag != 0)
        state.tail_pressure = force.pair->ptail;
    }
    exchange(state, [](const double* host, double* device, int count) {
      std::copy_n(host, count, device);
    });
    this->action().upload(state);
    return this->action();
  }

  void fetch_state() override {
    NoseHooverState state = this->action().reported();
    exchange(state, [](double* host, const double* device, int count) {
      std::copy_n(device, count, host);
    });
    this->tdof = state.degrees_of_freedom;
    this->ke_target = this->tdof * this->boltz * this->t_target;
  }

  bool begin_step(LAMMPS_NS::bigint step) override {
    if (this->pstat_flag != 0) this->pressure->addstep(step + 1);
    return false;
  }

 private:
  // The values of the CPU class's pstyle and pcouple.
  enum Style { isotropic, anisotropic, triclinic };
  enum Coupling { uncoupled, xyz, xy, yz, xz };

  std::optional<KineticGroups> temperature_groups() const {
    const LAMMPS_NS::Compute& temperature = *this->temperature;
    if (typeid(temperature) == typeid(LAMMPS_NS::ComputeTemp)) return {{temperature.groupbit, 0}};
    return DeviceTemperature::groups_of(temperature);
  }

  const LAMMPS_NS::ComputePressure& pressure_compute() const {
    return static_cast<const LAMMPS_NS::ComputePressure&>(*this->pressure);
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

  void describe(Barostat& barostat) const {
    barostat.enabled = true;
    barostat.isotropic = this->pstyle == isotropic;
    barostat.tilts = this->pstyle == triclinic;
    barostat.deviatoric = this->deviatoric_flag != 0;
    barostat.mtk = this->mtk_flag != 0;
    barostat.flips = this->pre_exchange_flag != 0;
    std::copy_n(this->p_flag, 6, barostat.controls);
    const int coupling = this->pcouple;
    if (coupling != uncoupled && !barostat.isotropic) {
      barostat.coupled[0] = coupling != yz;
      barostat.coupled[1] = coupling != xz;
      barostat.coupled[2] = coupling != xy;
    }
    barostat.tilt_follows[0] = this->scaleyz != 0;
    barostat.tilt_follows[1] = this->scalexz != 0;
    barostat.tilt_follows[2] = this->scalexy != 0;
    barostat.reference_interval = this->nreset_h0;
    barostat.fixed_point = {this->fixedpoint[0], this->fixedpoint[1], this->fixedpoint[2]};
    std::copy_n(this->p_start, 6, barostat.start);
    std::copy_n(this->p_stop, 6, barostat.stop);
    std::copy_n(this->omega_mass, 6, barostat.mass);
    barostat.drag_factor = this->pdrag_factor;
    barostat.chain.length = this->mpchain;
    barostat.chain.substeps = this->nc_pchain;
    barostat.chain.drag_factor = this->pdrag_factor;
  }

  // Pairs each value that a step changes with its place on the device, for a copy either way.
  template <class Copy>
  void exchange(NoseHooverState& state, Copy copy) {
    const auto chain = [&](Chain& to, double* position, double* velocity, double* acceleration,
                           double* mass) {
      copy(position, to.position, to.length);
      copy(velocity, to.velocity, to.length);
      copy(acceleration, to.acceleration, to.length);
      copy(mass, to.mass, to.length);
    };
    copy(&this->t_target, &state.thermostat.target, 1);
    copy(&this->t_current, &state.thermostat.current, 1);
    chain(state.thermostat.chain, this->eta, this->eta_dot, this->eta_dotdot, this->eta_mass);

    Barostat& barostat = state.barostat;
    if (!barostat.enabled) return;
    chain(barostat.chain, this->etap, this->etap_dot, this->etap_dotdot, this->etap_mass);
    copy(this->p_target, barostat.target, 6);
    copy(this->p_current, barostat.current, 6);
    copy(&this->p_hydro, &barostat.hydrostatic, 1);
    copy(this->omega, barostat.strain, 6);
    copy(this->omega_dot, barostat.strain_rate, 6);
    copy(&this->vol0, &barostat.reference_volume, 1);
    copy(this->sigma, barostat.reference_stress, 6);
    Triangular& inverse = barostat.inverse_reference;
    double* host = this->h0_inv;
    for (double* element :
         {&inverse.xx, &inverse.yy, &inverse.zz, &inverse.yz, &inverse.xz, &inverse.xy}) {
      copy(host++, element, 1);
    }
  }
};

}  // namespace tessera
