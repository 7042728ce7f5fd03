// The device side of the fixes of SPH and of mesoscale DPD.
#pragma once

#include "lib/actions/step_action.h"
#include "lib/atoms/shape.h"

namespace tessera {

// Fix sph and sph/stationary: velocity Verlet for the density and the energy too.
class SphVerlet final : public StepAction {
 public:
  struct Settings {
    int group;
    TimeStep step;
    bool moves;
  };
  using StepAction::StepAction;

  void configure(const Settings& settings) { settings_ = settings; }
  void initial_integrate(Stream& stream) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;

 private:
  Settings settings_{};
};

// Fix mvv/dpd and mvv/edpd: Groot and Warren's velocity Verlet, whose forces see the velocities
// and temperatures of a chosen time within the step.
class ModifiedVerlet final : public StepAction {
 public:
  struct Settings {
    int group;
    TimeStep step;
    double lead;  // as a fraction of the step
    bool heats;
  };
  using StepAction::StepAction;

  void configure(const Settings& settings) { settings_ = settings; }
  void initial_integrate(Stream& stream) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;

 private:
  Settings settings_{};
};

// Fix edpd/source: warms the beads that lie both in a region and in a cuboid.
class HeatSource final : public StepAction {
 public:
  struct Settings {
    int group;
    Shape region;
    Vec3d centre, half_sides;
    double warming_rate;
  };
  using StepAction::StepAction;

  void configure(const Settings& settings) { settings_ = settings; }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  Settings settings_{};
};

}  // namespace tessera
