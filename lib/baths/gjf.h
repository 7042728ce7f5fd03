#pragma once

#include "lib/actions/scheduled_action.h"
#include "lib/actions/step_values.h"
#include "lib/atoms/carried_values.h"
#include "lib/baths/noise_source.h"
#include "lib/observe/thermometer.h"

namespace tessera {

struct GjfSettings {
  int group;
  TimeStep step;       // scaled by the root of c3 over c1
  double attenuation;  // c2
  double root_c1;
  double noise_sq;  // variance of the half-step velocity's noise, times mass over temperature
  bool shows_half_step;
  Ramp ramp;
  double start, stop;  // temperatures
  bool planned;        // the host gives each step's temperature instead
  NoiseSource noise;
};

// Fix gjf: the Langevin integrators of Grønbech-Jensen (2020), whose coefficients c1 to c3 name the
// method. Each atom has a second velocity. Within a step it is that of the half step; between steps
// the two may change places, so that output shows the half step's.
class Gjf final : public ScheduledAction {
 public:
  explicit Gjf(System& system);

  // Only the bias of `temperature` matters.
  void configure(const GjfSettings& settings, const Temperature& temperature);
  void plan(std::int64_t step, double temperature) { *temperatures_.row(step) = temperature; }

  CarriedValues& second_velocities() { return second_velocities_; }

  void initial_integrate(Stream& stream) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;
  void end_of_step(Stream& stream) override;

 private:
  Vec3d* second() const;

  GjfSettings settings_{};
  CarriedValues second_velocities_;
  StepValues temperatures_;
  Thermometer thermometer_;
};

}  // namespace tessera
