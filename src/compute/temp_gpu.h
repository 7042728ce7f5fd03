#pragma once

#include "compute/device_temperature.h"
#include "compute_temp.h"

namespace tessera {

class TempGPU final : public TemperatureGPU<LAMMPS_NS::ComputeTemp> {
 public:
  using TemperatureGPU::TemperatureGPU;

  // LAMMPS makes the temperature of its thermo output before it loads plugins.
  static void replace_thermo_temp(LAMMPS_NS::LAMMPS* lmp);
  static bool recounts_atoms(const Compute& compute) {
    return compute.*&TempGPU::dynamic_user != 0;
  }

  std::optional<KineticGroups> groups() const override { return KineticGroups{groupbit, 0}; }
};

}  // namespace tessera
