#pragma once

#include "lib/runtime/intrinsics.h"

namespace tessera {

// The value and the derivative of a function of one variable, at one point.
template <class Real>
struct Sloped {
  Real value;
  Real slope;

  TESSERA_HOST_DEVICE Sloped operator+(Sloped b) const {
    return {value + b.value, slope + b.slope};
  }
  TESSERA_HOST_DEVICE Sloped operator*(Real factor) const {
    return {value * factor, slope * factor};
  }
  TESSERA_HOST_DEVICE Sloped operator*(Sloped b) const {
    return {value * b.value, slope * b.value + value * b.slope};
  }
};

// height * exp(-rate * x)
template <class Real>
TESSERA_DEVICE Sloped<Real> exponential(Real height, Real rate, Real x) {
  const Real value = height * std::exp(-rate * x);
  return {value, -rate * value};
}

}  // namespace tessera
