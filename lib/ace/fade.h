#pragma once

#include "lib/pair/sloped.h"

namespace tessera {

// Falls from 1 at `end - width` to 0 at `end`, with two smooth derivatives.
TESSERA_HOST_DEVICE Sloped<double> fade_out(double x, double end, double width) {
  if (x <= end - width) return {1, 0};
  if (x >= end) return {0, 0};
  const double t = (end - x) / width;
  return {t * t * t * (10 + t * (6 * t - 15)), -30 * square(t * (1 - t)) / width};
}

}  // namespace tessera
