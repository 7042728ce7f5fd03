#pragma once

#include "lib/observe/pressure_gauge.h"

namespace tessera {

// The states that a shock can reach from an initial one. Fix nphug steers its thermostat towards
// them (Ravelo, Holian, Germann and Lomdahl, 2004).
struct Hugoniot {
  bool enabled;
  bool uniaxial;
  int axis;
  double initial_energy, initial_volume, initial_pressure;
  double tail_energy;  // times the volume

  // How much more energy the atoms would have on the Hugoniot, at their present pressure and
  // volume.
  TESSERA_HOST_DEVICE double missing_energy(PressureGauge gauge, const Box& box,
                                            const KineticReading& reading,
                                            const Tensor<double>& virial, double potential) const {
    gauge.isotropic = !uniaxial;
    gauge.coupled[0] = gauge.coupled[1] = gauge.coupled[2] = false;
    const Tensor<double> p = gauge.read(box, reading, virial);
    const double pressure = Vec3d{p.xx, p.yy, p.zz}[axis];
    const double volume = box.volume();
    const double work =
        (pressure + initial_pressure) / 2 * (initial_volume - volume) / gauge.energy_to_pressure;
    const double kinetic = reading.total().trace() / 2 * gauge.kinetic_to_energy;
    return initial_energy + work - (potential + tail_energy / volume + kinetic);
  }
};

}  // namespace tessera
