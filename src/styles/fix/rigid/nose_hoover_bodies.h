#pragma once

#include <algorithm>
#include <string>

#include "pair.h"
#include "rigid_const.h"
#include "src/lammps/pressure.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/rigid/rigid_gpu.h"
#include "src/styles/fix/state_copy.h"

namespace tessera {

// The nve, nvt, npt and nph forms of LargeBodies or SmallBodies. It copies the CPU class's chains
// and barostat to the device and back.
template <class Bodies>
class NoseHooverBodies final : public Bodies {
 public:
  NoseHooverBodies(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
      : Bodies(lmp, count, arguments) {
    // The CPU class's output has the targets of all three axes, but it sets only those that move.
    std::fill_n(this->p_target, 3, 0.0);
  }

  std::string obstacle() const override {
    const int longest = max(this->tstat_flag * this->t_chain, this->pstat_flag * this->p_chain);
    if (longest > Chain::max_length)
      return fmt::format("a chain longer than {}", Chain::max_length);
    if (this->pstat_flag == 0) return Bodies::obstacle();
    const LAMMPS_NS::Compute& temperature = gauged_temperature();
    if (std::string(temperature.style) != "temp") {
      return fmt::format("compute {}", temperature.style);
    }
    return first_obstacle({pressure_obstacle(*this->pressure, temperature), Bodies::obstacle()});
  }

  void fetch_state() override {
    Bodies::fetch_state();
    State state = this->action().reported();
    exchange(state, {Toward::host});
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    if (this->pstat_flag != 0) this->pressure->addstep(step + 1);
  }

 private:
  using State = BodyNoseHooverState;

  // The pressure's, since the CPU class makes no use of its own.
  const LAMMPS_NS::Compute& gauged_temperature() const {
    if (!is_whole_pressure(*this->pressure)) return *this->temperature;
    return *temperature_of(static_cast<const LAMMPS_NS::ComputePressure&>(*this->pressure));
  }

  RotationScheme rotation_scheme() const override { return RotationScheme::splitting; }

  void describe_baths(State& state) override {
    if (this->tstat_flag == 0 && this->pstat_flag == 0) return;
    this->recount_freedoms();
    state.boltzmann = this->boltz;
    state.kinetic_to_energy = this->mvv2e;
    state.freedoms[State::translation] = this->nf_t;
    state.freedoms[State::rotation] = this->nf_r;
    state.stages = this->t_order;
    std::copy_n(this->wdti1, state.stages, state.stage_time);
    for (Chain& chain : state.chains) chain.substeps = this->t_iter;
    if (this->tstat_flag != 0) {
      state.start = this->t_start;
      state.stop = this->t_stop;
      for (const int which : {State::translation, State::rotation}) {
        state.chains[which].length = this->t_chain;
        state.frequency[which] = this->t_freq;
      }
    }
    if (this->pstat_flag != 0) {
      state.chains[State::volume].length = this->p_chain;
      state.frequency[State::volume] = this->p_freq_max;
      describe(state.barostat);
    }
    exchange(state, {Toward::device});
  }

  void describe(BodyBarostat& barostat) const {
    using namespace LAMMPS_NS::RigidConst;
    barostat.isotropic = this->pstyle == ISO;
    std::copy_n(this->p_flag, 3, barostat.controls);
    const int coupling = this->pcouple;
    if (coupling != NONE && !barostat.isotropic) {
      barostat.coupled[0] = coupling != YZ;
      barostat.coupled[1] = coupling != XZ;
      barostat.coupled[2] = coupling != XY;
    }
    // The scalar pressure goes through the temperature.
    barostat.has_kinetic_pressure = !barostat.isotropic || gauged_temperature().dof > 0;
    barostat.temperature_group = gauged_temperature().groupbit;
    barostat.dilate_group = this->allremap != 0 ? 0 : this->dilate_group_bit;
    std::copy_n(this->p_start, 3, barostat.start);
    std::copy_n(this->p_stop, 3, barostat.stop);
    std::copy_n(this->p_freq, 3, barostat.frequency);
    barostat.energy_to_pressure = this->nktv2p;
    const LAMMPS_NS::Pair* pair = this->force->pair;
    if (pair != nullptr && pair->tail_flag != 0) barostat.tail_pressure = pair->ptail;
  }

  // Pairs each value that a step changes with its place on the device, for a copy either way.
  void exchange(State& state, StateCopy copy) {
    if (this->tstat_flag == 0 && this->pstat_flag == 0) return;
    copy(&this->t_target, &state.target, 1);
    copy.chain(state.chains[State::translation], this->eta_t, this->eta_dot_t, this->f_eta_t,
               this->q_t);
    copy.chain(state.chains[State::rotation], this->eta_r, this->eta_dot_r, this->f_eta_r,
               this->q_r);
    copy.chain(state.chains[State::volume], this->eta_b, this->eta_dot_b, this->f_eta_b, this->q_b);
    if (this->pstat_flag == 0) return;
    BodyBarostat& barostat = state.barostat;
    copy(this->p_target, barostat.target, 3);
    copy(this->epsilon_mass, barostat.mass, 3);
    copy(this->epsilon, barostat.strain, 3);
    copy(this->epsilon_dot, barostat.strain_rate, 3);
    copy(&this->mtk_term2, &barostat.mtk_rate, 1);
  }
};

}  // namespace tessera
