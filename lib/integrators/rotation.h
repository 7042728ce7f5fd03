// The turning of ellipsoids, for the integrators that also move them.

#pragma once

#include "lib/actions/step_action.h"

namespace tessera {

struct RotorUpdate {
  int group;
  const double* scale;  // on the device: a thermostat's factor, which comes first; or null
  double kick;          // times the torque
  double turn;          // the time to turn for
};

void update_rotors(Stream& stream, const System& system, const RotorUpdate& update);

}  // namespace tessera
