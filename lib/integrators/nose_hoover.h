#pragma once

#include "lib/box/deformation.h"
#include "lib/integrators/nose_hoover_state.h"
#include "lib/integrators/sllod.h"

namespace tessera {

struct NoseHooverSettings {
  int group;
  bool turns;  // the group's ellipsoids
  int dilate_group;
  Temperature temperature;
  Sllod sllod;  // needs a bias, if only one that removes nothing
  // Nothing else changes a velocity or the box between one step's last kick and the next one's
  // first, except this deformation, whose work the integrator then does.
  bool undisturbed;
  Deformation* carried;
};

// Where it can, it works out the scalars of a step's first half along with those of the last step's
// second half, which leaves one scalar kernel and one sum a step.
class NoseHoover final : public StepAction {
 public:
  explicit NoseHoover(System& system);

  // Blocks.
  void upload(const NoseHooverSettings& settings, const NoseHooverState& state);
  const NoseHooverState& reported() const { return state_.host(); }
  // On the device: the virial that the next first half step will use.
  Tensor<double>* held_virial() const { return &state_.data()->virial; }

  int prepare(std::int64_t step, Reports reports) override;
  void initial_integrate(Stream& stream) override;
  void before_rebuild(Stream& stream) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;
  bool needs_virial() const override { return uploaded_.barostat.enabled; }
  std::vector<Copy> reports() const override { return {state_.to_host()}; }

 private:
  bool looks_ahead() const { return settings_.undisturbed || !uploaded_.barostat.enabled; }
  void prepare_first_half(Stream& stream);
  void update_rotors(Stream& stream, const double* scale, double kick, double turn);

  NoseHooverSettings settings_{};
  NoseHooverState uploaded_{};  // a report may overwrite the mirror at any time
  bool just_uploaded_ = false;
  bool first_half_known_ = false;  // of the step that is being queued
  Mirrored<NoseHooverState> state_;
  Buffer<NoseHooverFirstHalf> first_half_;
  Buffer<BoxCoupling> coupling_;  // of the step under way, which an upload leaves alone
  Buffer<double> closing_scale_;
  Thermometer thermometer_;
};

}  // namespace tessera
