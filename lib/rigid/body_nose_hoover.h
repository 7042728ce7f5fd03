#pragma once

#include "lib/actions/step_action.h"
#include "lib/integrators/nose_hoover_state.h"

namespace tessera {

// What the thermostats and the barostat do to a body in half a step.
struct BodyGains {
  Vec3d velocity;
  double angular_momentum;
  Vec3d drift;  // the time for which the velocity acts in the whole step
};

// The box is stretched about its middle twice a step, before and after the atoms are placed.
struct Dilation {
  Vec3d middle;
  Vec3d strain;
  Box halfway;

  TESSERA_HOST_DEVICE Vec3d operator()(Vec3d position) const {
    return position + (position - middle) * strain;
  }
};

struct BodyBarostat {
  bool isotropic;  // follows the scalar pressure
  bool controls[3];
  bool coupled[3];  // the axes that see their mean pressure
  bool has_kinetic_pressure;
  int temperature_group;
  int dilate_group;  // 0 for all atoms
  double start[3], stop[3], frequency[3];
  double energy_to_pressure;  // LAMMPS's nktv2p
  double tail_pressure;       // times the squared volume
  double target[3], mass[3], strain[3], strain_rate[3];
  double mtk_rate;
};

struct BodyNoseHooverState {
  enum { translation, rotation, volume, chain_count };
  static constexpr int max_stages = 5;

  TimeStep step;
  Ramp ramp;
  double start, stop, target;  // temperatures
  double boltzmann;
  double kinetic_to_energy;  // LAMMPS's mvv2e
  int freedoms[2];           // of translation and rotation
  // Each substep of a chain is split into stages of these lengths.
  int stages;
  double stage_time[max_stages];
  double frequency[chain_count];
  Chain chains[chain_count];  // of no length if unused
  BodyBarostat barostat;

  TESSERA_HOST_DEVICE bool has_thermostat() const { return chains[translation].length > 0; }
  TESSERA_HOST_DEVICE int controlled_axes() const {
    return int{barostat.controls[0]} + int{barostat.controls[1]} + int{barostat.controls[2]};
  }
  TESSERA_HOST_DEVICE bool has_barostat() const { return controlled_axes() > 0; }
  TESSERA_HOST_DEVICE bool acts() const { return has_thermostat() || has_barostat(); }
};

// The thermostats and the barostat of rigid bodies (Kamberaj, Low and Neal, 2005). RigidBodies
// calls it between its own kernels, which fill kinetic() and read gains() and dilation().
class BodyNoseHoover {
 public:
  explicit BodyNoseHoover(System& system);

  // Blocks.
  void upload(const BodyNoseHooverState& state);
  // As uploaded: a report may overwrite the mirror at any time.
  const BodyNoseHooverState& settings() const { return settings_; }
  const BodyNoseHooverState& reported() const { return state_.host(); }
  Copy report() const { return state_.to_host(); }

  const BodyGains* gains() const { return gains_.data(); }
  const Dilation* dilation() const { return dilation_.data(); }
  // Its two energies hold twice the bodies' kinetic energy of translation and of rotation, and its
  // tensor the atoms' m v v. advance_chains_and_box() and kick_box() each read it and clear it.
  Accumulator* kinetic() const { return sums_.data(); }

  void advance_chains_and_box(Stream& stream);
  void kick_box(Stream& stream, Accumulators virial);

 private:
  System& system_;
  BodyNoseHooverState settings_{};
  Mirrored<BodyNoseHooverState> state_;
  Buffer<BodyGains> gains_;
  Buffer<Dilation> dilation_;
  Buffer<Accumulator> sums_;  // on several ranks the total virial follows the kinetic sums
  RankSums rank_sums_;
};

}  // namespace tessera
