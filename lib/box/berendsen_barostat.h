#pragma once

#include "lib/actions/scheduled_action.h"
#include "lib/observe/pressure_gauge.h"

namespace tessera {

struct BerendsenSettings {
  int dilate_group;
  Ramp ramp;
  Vec3d start, stop;  // pressures
  Vec3d compliance;   // the step over the damping time and the modulus; 0 for an axis at rest
  PressureGauge gauge;
};

// Fix press/berendsen: stretches an orthogonal box about its middle at the end of a step.
class BerendsenBarostat final : public ScheduledAction {
 public:
  explicit BerendsenBarostat(System& system);

  void configure(const BerendsenSettings& settings, const Temperature& temperature);

  void final_integrate(Stream& /*stream*/, Accumulators accumulators) override {
    accumulators_ = accumulators;
  }
  void end_of_step(Stream& stream) override;
  bool needs_virial() const override { return true; }

 private:
  BerendsenSettings settings_{};
  Accumulators accumulators_{};
  Buffer<BoxMap> map_;
  Thermometer thermometer_;
};

}  // namespace tessera
