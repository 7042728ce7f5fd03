#pragma once

#include "lib/actions/scheduled_action.h"
#include "lib/actions/step_rows.h"
#include "lib/baths/noise_source.h"
#include "lib/observe/thermometer.h"

namespace tessera {

struct MixingSettings {
  int group;
  double memory;  // the share of its velocity that an atom keeps in a step
  double boltzmann;
  double kinetic_to_energy;  // LAMMPS's mvv2e
  NoiseSource noise;
};

// Fix temp/csld (Bussi and Parrinello, 2007): at the end of a step, mixes the velocities with
// random ones that are scaled to exactly the target temperature. It keeps the energy that the bath
// takes.
class VelocityMixing final : public ScheduledAction {
 public:
  struct State {
    double energy;
    // Of the step in progress.
    double kinetic_before, memory, noise_scale;
  };

  explicit VelocityMixing(System& system);

  // Blocks.
  void configure(const MixingSettings& settings, const Temperature& temperature, double energy);
  void plan(std::int64_t step, double target) { targets_.set(step, target); }
  double reported_energy() const { return state_.host().energy; }

  void end_of_step(Stream& stream) override;
  std::vector<Copy> reports() const override { return {state_.to_host()}; }

 private:
  MixingSettings settings_{};
  StepRows<double> targets_;
  Mirrored<State> state_;
  Thermometer of_atoms_, of_noise_;
};

}  // namespace tessera
