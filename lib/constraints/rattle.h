#pragma once

#include "lib/constraints/shake.h"

namespace tessera {

// Fix rattle. After the forces it changes the velocities, so that the last kick leaves none along a
// constraint. SHAKE's forces, and with them the virial, then come in final_integrate().
class Rattle final : public Shake {
 public:
  explicit Rattle(System& system);

  bool acts_only_after_forces() const override { return false; }
  void compute(Stream& stream, const Outputs& outputs) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;

 private:
  InterruptCause singular_;
  Outputs outputs_{};  // of the step that is being queued
};

}  // namespace tessera
