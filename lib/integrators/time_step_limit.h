#pragma once

#include "lib/actions/scheduled_action.h"

namespace tessera {

// Fix dt/reset: finds the longest time step in which no atom of a group moves too far, or gains too
// much energy. The host, which waits for the steps on which it is due, then sets the time step.
class TimeStepLimit final : public ScheduledAction {
 public:
  // What LAMMPS takes for an atom that sets no limit.
  static constexpr double unlimited = 1e20;

  struct Settings {
    int group;
    double distance;
    double energy;             // not positive if there is no such limit
    double force_to_velocity;  // LAMMPS's ftm2v
    double energy_unit;        // LAMMPS's mvv2e
  };

  explicit TimeStepLimit(System& system);

  void configure(const Settings& settings) { settings_ = settings; }
  void measure(Stream& stream);
  // Over this rank's atoms, once the host has waited for the last measurement.
  double longest_step() const;

  void end_of_step(Stream& stream) override {
    if (due_) measure(stream);
  }

 private:
  int blocks() const;

  Settings settings_{};
  PinnedBuffer<double> of_block_;
};

}  // namespace tessera
