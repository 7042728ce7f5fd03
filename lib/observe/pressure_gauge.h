#pragma once

#include "lib/observe/thermometer.h"

namespace tessera {

// Works out the pressure that a barostat's kernel responds to, with its axes coupled.
struct PressureGauge {
  double kinetic_to_energy;   // LAMMPS's mvv2e
  double energy_to_pressure;  // LAMMPS's nktv2p
  double tail_pressure;       // times the squared volume
  bool isotropic;             // all axes see the scalar pressure
  bool coupled[3];            // these axes see their mean pressure

  TESSERA_HOST_DEVICE Tensor<double> read(const Box& box, const KineticReading& reading,
                                          const Tensor<double>& virial) const {
    const double inverse_volume = 1 / box.volume();
    const double unit = energy_to_pressure * inverse_volume;
    const double tail = tail_pressure * inverse_volume;
    const bool flat = box.dimension == 2;
    const Tensor<double> kinetic = reading.total() * kinetic_to_energy;
    const Tensor<double> p = (kinetic + virial + Tensor<double>{tail, tail, tail, 0, 0, 0}) * unit;

    Vec3d diagonal{p.xx, p.yy, flat ? 0 : p.zz};
    if (isotropic) {
      const double moving = reading.freedoms > 0 ? kinetic.trace() : 0;
      const double trace = moving + virial.xx + virial.yy + (flat ? 0 : virial.zz);
      const double scalar = (trace / box.dimension + tail) * unit;
      diagonal = {scalar, scalar, scalar};
    } else if (coupled[0] || coupled[1]) {
      const Vec3d weights{coupled[0] ? 1.0 : 0.0, coupled[1] ? 1.0 : 0.0, coupled[2] ? 1.0 : 0.0};
      const double mean = dot(weights, diagonal) / norm_sq(weights);
      for (int axis = 0; axis < 3; ++axis) {
        if (coupled[axis]) diagonal.set(axis, mean);
      }
    }
    return {diagonal.x, diagonal.y, diagonal.z, p.xy, flat ? 0 : p.xz, flat ? 0 : p.yz};
  }
};

}  // namespace tessera
