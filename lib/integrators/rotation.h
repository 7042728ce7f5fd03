#pragma once

#include "lib/atoms/system.h"

namespace tessera {

// What an integrator moves. Ellipsoids also rotate.
enum class Particles { points, ellipsoids };

// One update of a group's ellipsoids: scale the angular momentum, kick it, then rotate.
struct RotorUpdate {
  int group;
  const double* scale;  // a thermostat's factor, on the device; or null
  double kick;          // times the torque
  double dt;            // the time to rotate for
};

void update_rotors(Stream& stream, const System& system, const RotorUpdate& update);

}  // namespace tessera
