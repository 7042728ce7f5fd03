#pragma once

#include "lib/drude/drude_pairs.h"

namespace tessera {

// Fix drude/transform. The direct one puts each dipole's centre of mass in its core's place in the
// store, and the relative motion in its Drude particle's. So any integrator between it and the
// inverse one moves those, with no change to its kernels.
class DrudeTransform final : public StepAction {
 public:
  enum class Direction { direct, inverse };

  using StepAction::StepAction;

  void configure(Direction direction, const DrudePairs& pairs) {
    direction_ = direction;
    pairs_ = &pairs;
  }

  void initial_integrate(Stream& stream) override { transform(stream); }
  void final_integrate(Stream& stream, Accumulators /*accumulators*/) override {
    transform(stream);
  }

 private:
  void transform(Stream& stream) const;

  Direction direction_ = Direction::direct;
  const DrudePairs* pairs_ = nullptr;
};

}  // namespace tessera
