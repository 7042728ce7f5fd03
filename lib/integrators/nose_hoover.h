#pragma once

#include "lib/box/deformation.h"
#include "lib/integrators/hugoniot.h"
#include "lib/integrators/nose_hoover_state.h"
#include "lib/integrators/rotation.h"
#include "lib/integrators/sllod.h"

namespace tessera {

struct NoseHooverSettings {
  int group;
  Rotation rotation;
  int dilate_group;
  Temperature temperature;
  Sllod sllod;  // needs a bias, which may be one that removes nothing
  // Whether nothing else changes a velocity or the box between one step's last kick and the next
  // one's first, except `deformation`, whose work the integrator then does.
  bool undisturbed = false;
  Deformation* deformation = nullptr;
  Hugoniot hugoniot{};
  // Whether the pressure has the kinetic energy of all atoms, in place of that of `temperature`,
  // which must then cover `group`. As on the CPU, the first half measures it for both halves.
  bool gauges_all_atoms = false;
};

// Fix nvt, npt, nph and nphug. It keeps the chains and the barostat on the device, so a step needs
// no wait. Where it can, it advances them for the end of one step and the start of the next at
// once, which leaves one scalar kernel and one kinetic sum a step.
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
  void rebuild(Stream& /*stream*/) override { rebuilt_ = true; }
  void final_integrate(Stream& stream, Accumulators accumulators) override;
  bool needs_virial() const override { return uploaded_.barostat.enabled; }
  bool needs_energy() const override { return settings_.hugoniot.enabled; }
  std::vector<Copy> reports() const override { return {state_.to_host()}; }

 private:
  bool has_binned_barostat() const {
    return uploaded_.barostat.enabled && thermometer_.bins() != nullptr;
  }
  bool looks_ahead() const {
    return !uploaded_.barostat.enabled ||
           (settings_.undisturbed && !has_binned_barostat() && !settings_.gauges_all_atoms);
  }
  bool has_rotors() const { return settings_.rotation.particles == Particles::ellipsoids; }
  KineticReading* gauged() const { return settings_.gauges_all_atoms ? gauged_.data() : nullptr; }
  void advance_first_half(Stream& stream);

  NoseHooverSettings settings_{};
  NoseHooverState uploaded_{};  // a report may overwrite the mirror at any time
  bool just_uploaded_ = false;
  // Of the step that is being queued.
  bool first_half_known_ = false;
  bool sorts_into_bins_ = false;
  bool rebuilt_ = false;
  Mirrored<NoseHooverState> state_;
  Buffer<NoseHooverFirstHalf> first_half_;
  Buffer<BoxCoupling> coupling_;  // of the step under way, which an upload leaves alone
  Buffer<double> closing_scale_;
  Thermometer thermometer_;
  Buffer<KineticReading> gauged_;  // of the step under way
  Thermometer of_all_atoms_;
};

}  // namespace tessera
