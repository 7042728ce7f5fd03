#pragma once

#include "lib/baths/rescaling.h"
#include "src/core/formula/fix_variables.h"
#include "src/core/temperature_reader.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/scheduled_fix.h"
#include "src/styles/fix/target_temperature.h"

namespace tessera {

// What the CPU classes of the rescaling thermostats have in common, without a common base.
struct RescalingMembers {
  LAMMPS_NS::Compute* temperature;
  const char* variable;
  const double& start;
  const double& stop;
};

// The base of the thermostats that scale velocities at the end of a step. It works out each step's
// target, and copies the bath's energy back to the CPU class.
template <class Cpu>
class RescalingGPU : public ScheduledFix<Cpu, Rescaling> {
 public:
  using ScheduledFix<Cpu, Rescaling>::ScheduledFix;

  void init() override {
    ScheduledFix<Cpu, Rescaling>::init();
    warn_of_unset_freedoms(*this->lmp, *members().temperature);
  }

  std::string obstacle() const override {
    const RescalingMembers bath = members();
    return first_obstacle(
        {FixVariables::obstacle(*this->lmp, {bath.variable}, FixVariables::Styles::equal),
         temperature_obstacle(*bath.temperature)});
  }

  void begin_run() override {
    variable_ = FixVariables(this->lmp, {members().variable});
    last_due_ = -1;
  }

  Access access_at(Hook hook, LAMMPS_NS::bigint step) const override {
    return hook == Hook::end_of_step && step == last_due_ ? variable_.access() : Access{};
  }
  void run_at(Hook /*hook*/) override {
    variable_.evaluate_at_hook(this->nevery);
    send_target(this->update->ntimestep);
  }

  StepAction& send_state() override {
    this->action().upload({this->groupbit, rule(), this->force->boltz, this->force->mvv2e},
                          read_temperature(*this->lmp, *members().temperature),
                          {bath_energy(), last_target(), 1});
    return this->action();
  }

  void fetch_state() override {
    bath_energy() = this->action().reported().energy;
    last_target() = this->action().reported().target;
  }

 protected:
  virtual RescalingMembers members() const = 0;
  virtual double& bath_energy() = 0;
  virtual RescalingRule rule() const = 0;
  virtual RescalingNoise draw_noise() { return {}; }

 private:
  double& last_target() {
    int dimension = 0;
    return *static_cast<double*>(this->extract("t_target", dimension));
  }

  void plan(LAMMPS_NS::bigint step) override {
    last_due_ = step;
    if (!variable_.follow_from_clock()) return;
    variable_.evaluate();
    send_target(step);
  }

  void send_target(LAMMPS_NS::bigint step) {
    const RescalingMembers bath = members();
    const std::optional<double> value = variable_.value(0);
    const double target = value ? checked_temperature(this->lmp, *this, bath.variable, *value)
                                : this->ramp().between(bath.start, bath.stop, step);
    this->action().plan(step, {target, draw_noise()});
  }

  FixVariables variable_;
  LAMMPS_NS::bigint last_due_ = -1;
};

}  // namespace tessera
