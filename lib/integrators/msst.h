#pragma once

#include "lib/actions/step_action.h"
#include "lib/atoms/box_motion.h"
#include "lib/observe/pressure_gauge.h"

namespace tessera {

struct MsstSettings {
  int group;
  int temperature_group;  // whose motion counts towards the pressure
  int axis;
  TimeStep step;
  double shock_speed;
  double cell_mass;  // the keyword q
  double viscosity;  // the keyword mu
  double total_mass;
  double initial_volume, initial_pressure;
  PressureGauge gauge;
  // Whether nothing else changes a velocity between one step's last kick and the next one's first.
  bool undisturbed;
};

struct MsstState {
  double volume_rate;
  double speeds_sq;  // of the group; in the middle of a step, as the trial kick left them
  double lagrangian_position;
  Tensor<double> virial;   // of the last forces
  Tensor<double> kinetic;  // m v v after the last kick
};

// What the first half of a step does to the positions, and to the velocities along the shock.
struct MsstMotion {
  double volume;  // at its start
  BoxMap before_drift, after_drift;
  double stretch_before, stretch_after;
};

// Fix msst: the multi-scale shock technique (Reed, Fried and Joannopoulos, 2003). The volume is a
// coordinate of its own, driven by the stress along the shock less that of the Rayleigh line. It
// stays on the device, so a step needs no wait.
class Msst final : public StepAction {
 public:
  explicit Msst(System& system);

  // Blocks.
  void upload(const MsstSettings& settings, const MsstState& state);
  const MsstState& reported() const { return state_.host(); }

  int prepare(std::int64_t step, Reports reports) override;
  void initial_integrate(Stream& stream) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;
  bool needs_virial() const override { return true; }
  std::vector<Copy> reports() const override { return {state_.to_host()}; }

 private:
  MsstSettings settings_{};
  bool just_uploaded_ = false;
  bool sums_known_ = false;  // at the start of the step that is being queued
  InterruptCause collapse_;
  Mirrored<MsstState> state_;
  Buffer<MsstMotion> motion_;
  // Of the velocities, and on several ranks the total of the virial.
  Buffer<Accumulator> sums_;
  RankSums rank_sums_;
};

}  // namespace tessera
