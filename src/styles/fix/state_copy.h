#pragma once

#include <algorithm>

#include "lib/integrators/nose_hoover_state.h"

namespace tessera {

enum class Toward { device, host };

// Copies values between a CPU class's members and their places in the device's state. One list of
// these pairs then serves both ways.
struct StateCopy {
  Toward toward;

  void operator()(double* host, double* device, int count) const {
    toward == Toward::host ? std::copy_n(device, count, host) : std::copy_n(host, count, device);
  }

  void chain(Chain& device, double* position, double* velocity, double* acceleration,
             double* mass) const {
    (*this)(position, device.position, device.length);
    (*this)(velocity, device.velocity, device.length);
    (*this)(acceleration, device.acceleration, device.length);
    (*this)(mass, device.mass, device.length);
  }
};

}  // namespace tessera
