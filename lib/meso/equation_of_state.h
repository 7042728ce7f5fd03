#pragma once

#include "lib/runtime/vec.h"

namespace tessera {

// The pressure and the speed of sound of an SPH fluid. It is always evaluated in double, since a
// liquid's pressure is a small difference.
struct EquationOfState {
  enum class Kind { tait, ideal_gas, lennard_jones };
  struct State {
    double pressure, sound_speed;
  };

  Kind kind;
  double rest_density = 0, sound_speed = 0, stiffness = 0;  // Tait's

  TESSERA_DEVICE State at(double density, double energy, double mass, double heat_capacity) const {
    if (kind == Kind::lennard_jones) return of_lennard_jones(density, energy / heat_capacity);
    if (kind == Kind::ideal_gas) {
      // The ratio of the heat capacities is 1.4.
      const double per_density = 0.4 * energy / mass;
      return {per_density * density, std::sqrt(per_density)};
    }
    const double ratio = density / rest_density;
    return {stiffness * (square(ratio * ratio * ratio) * ratio - 1), sound_speed};
  }

 private:
  // Ree's fit of the excess free energy, a polynomial in x = density / T^(1/4).
  static TESSERA_DEVICE State of_lennard_jones(double density, double temperature) {
    const double beta = 1 / temperature;
    const double root = std::sqrt(beta);
    const double x = density * std::sqrt(root);
    const double slope_terms[] = {3.629 - 3.492 * beta - 5.369 * root,
                                  7.264 + 18.698 * beta - 13.16 * root,
                                  10.4925 - 35.505 * beta - 18.525 * root,
                                  11.46 + 31.816 * beta + 17.076 * root,
                                  -11.195 * beta - 9.32 * root,
                                  0,
                                  0,
                                  0,
                                  0,
                                  2.176};
    double slope = 0;
    double curvature = 0;
    for (int power = 9; power >= 0; --power) {
      curvature = curvature * x + slope;
      slope = slope * x + slope_terms[power];
    }
    const double speed_sq = temperature * (1 + (2 * slope + curvature * x) * x);
    return {density * temperature * (1 + slope * x), speed_sq > 0 ? std::sqrt(speed_sq) : 0};
  }
};

}  // namespace tessera
