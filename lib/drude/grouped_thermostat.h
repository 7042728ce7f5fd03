#pragma once

#include "lib/drude/drude_pairs.h"
#include "lib/integrators/nose_hoover.h"
#include "lib/integrators/velocity_verlet.h"

namespace tessera {

// One kind of motion, and the chain that holds it at its temperature.
struct ThermalMode {
  double start, stop, frequency;
  double freedoms;
  double target, kinetic_target;
  double current;
  double scale;  // of its velocities, in the last half step
  Chain chain;
};

struct GroupedState {
  // The molecules' centres, the atoms and dipoles about those, and the two ends of each dipole.
  enum Mode { molecular, internal, relative, modes };

  TimeStep step;
  Ramp ramp;
  double boltzmann, kinetic_to_energy;
  ThermalMode mode[modes];
};

// Fix tgnvt/drude and tgnpt/drude, the temperature-grouped Nose-Hoover thermostat of Son, McDaniel,
// Cui and Yethiraj. It acts before and after an integrator of its own: velocity Verlet, or that of
// fix nph.
class GroupedThermostat final : public StepAction {
 public:
  explicit GroupedThermostat(System& system);

  // `inverse_masses` are those of the molecules, by ID. Blocks.
  void upload(int group, const GroupedState& state, const std::vector<double>& inverse_masses,
              const DrudePairs& pairs);
  // After upload(), which leaves the box alone.
  void add_barostat(const NoseHooverSettings& settings, const NoseHooverState& state);
  const GroupedState& reported() const { return state_.host(); }
  const NoseHooverState& reported_barostat() const { return barostat_.reported(); }

  int prepare(std::int64_t step, Reports reports) override;
  void initial_integrate(Stream& stream) override;
  void before_rebuild(Stream& stream) override { integrator_->before_rebuild(stream); }
  void final_integrate(Stream& stream, Accumulators accumulators) override;
  void end_of_step(Stream& stream) override;
  bool needs_virial() const override { return integrator_->needs_virial(); }
  std::vector<Copy> reports() const override;

 private:
  enum class Chains { stay, advance };

  void measure(Stream& stream, Chains chains);
  void thermostat(Stream& stream);
  struct ModeSplit split() const;

  int group_ = 0;
  int molecules_ = 0;
  Reports reports_ = Reports::no;
  const DrudePairs* pairs_ = nullptr;
  VelocityVerlet verlet_;
  NoseHoover barostat_;
  StepAction* integrator_ = &verlet_;
  Mirrored<GroupedState> state_;
  Buffer<double> inverse_masses_;
  Buffer<Vec3d> momenta_;
  Buffer<Accumulator> kinetic_;
  RankSums rank_sums_;
};

}  // namespace tessera
