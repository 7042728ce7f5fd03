#pragma once

#include "lib/actions/step_values.h"
#include "lib/baths/noise_source.h"
#include "lib/drude/drude_pairs.h"

namespace tessera {

// Fix langevin/drude: one Langevin bath on the dipoles' centres of mass and on plain atoms, and
// another on the dipoles' relative motion. A dipole's noise follows from its core's ID, so the two
// ranks of a split one need only each other's velocity.
class DrudeBath final : public StepAction {
 public:
  struct Coupling {
    double temperature;
    double drag;  // force over mass and velocity
    NoiseSource noise;
  };
  struct Settings {
    int group;  // of the cores
    Coupling centres, relative;
    double noise_sq;  // the force's variance, over mass, drag and temperature
    bool planned;     // the host gives each step's temperatures instead
    bool zero_sum;
  };

  explicit DrudeBath(System& system)
      : StepAction(system),
        temperatures_(system, 2),
        total_(system.device, "fix state", 1),
        rank_sums_(system) {}

  void configure(const Settings& settings, const DrudePairs& pairs) {
    settings_ = settings;
    pairs_ = &pairs;
  }
  void plan(std::int64_t step, double of_centres, double relative) {
    temperatures_.row(step)[0] = of_centres;
    temperatures_.row(step)[1] = relative;
  }

  bool acts_only_after_forces() const override { return true; }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  Settings settings_{};
  const DrudePairs* pairs_ = nullptr;
  StepValues temperatures_;
  Buffer<Accumulator> total_;
  RankSums rank_sums_;
};

}  // namespace tessera
