#pragma once

#include "lib/actions/step_action.h"
#include "lib/baths/noise_source.h"

namespace tessera {

struct BrownianSettings {
  int group;
  double dt;
  double mobility;     // velocity over force
  double noise_speed;  // the width of a uniform velocity, or the deviation of a normal one
  bool normal;
  NoiseSource noise;
};

// Fix brownian: moves each atom without inertia, at the velocity of its force and a random one.
class Brownian final : public StepAction {
 public:
  using StepAction::StepAction;

  void configure(const BrownianSettings& settings) { settings_ = settings; }
  void initial_integrate(Stream& stream) override;

 private:
  BrownianSettings settings_{};
};

}  // namespace tessera
