#pragma once

#include "lib/actions/scheduled_action.h"
#include "lib/actions/step_rows.h"
#include "lib/observe/thermometer.h"

namespace tessera {

// How a temperature and its target give a factor for the velocities.
struct RescalingRule {
  enum class Kind : int {
    window,     // temp/rescale
    berendsen,  // Berendsen and others, 1984
    canonical,  // Bussi, Donadio and Parrinello, 2007
  };

  Kind kind;
  double fraction;  // of the way to the target; for `canonical`, the step over the damping time
  double window;
};

struct RescalingSettings {
  int group;
  RescalingRule rule;
  double boltzmann;
  double kinetic_to_energy;  // LAMMPS's mvv2e
};

struct RescalingNoise {
  double normal;
  // The sum of `count` squared normal deviates, for the other degrees of freedom. If the device
  // counts another number of these, it draws the sum itself.
  double others;
  double count;
};

// What the host works out for one step.
struct RescalingStep {
  double target;
  RescalingNoise noise;
};

// Fix temp/rescale, temp/berendsen and temp/csvr: measures the temperature at the end of a step,
// and scales the thermal velocities. It keeps the energy that the bath has taken.
class Rescaling final : public ScheduledAction {
 public:
  struct State {
    double energy;  // that the bath has taken
    double target;
    double factor;
  };

  explicit Rescaling(System& system);

  // Blocks.
  void upload(const RescalingSettings& settings, const Temperature& temperature,
              const State& state);
  void plan(std::int64_t step, const RescalingStep& values) { plans_.set(step, values); }
  const State& reported() const { return state_.host(); }

  void end_of_step(Stream& stream) override;
  std::vector<Copy> reports() const override { return {state_.to_host()}; }

 private:
  RescalingSettings settings_{};
  StepRows<RescalingStep> plans_;
  Mirrored<State> state_;
  Thermometer thermometer_;
};

}  // namespace tessera
