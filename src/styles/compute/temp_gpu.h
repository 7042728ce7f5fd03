#pragma once

#include "compute_temp.h"
#include "src/styles/compute/temperature_gpu.h"

namespace tessera {

class TempGPU final : public TemperatureGPU<LAMMPS_NS::ComputeTemp> {
 public:
  using TemperatureGPU::TemperatureGPU;

  // LAMMPS makes the temperature of its thermo output before it loads plugins.
  static void replace_thermo_temp(LAMMPS_NS::LAMMPS* lmp);
  std::optional<KineticGroups> groups() const override { return KineticGroups{groupbit, 0}; }
};

}  // namespace tessera
