#pragma once

#include <algorithm>
#include <optional>

#include "compute_temp.h"
#include "force.h"
#include "src/core/device_compute.h"
#include "src/styles/compute/compute_on_device.h"
#include "update.h"

namespace tessera {

// Makes a /gpu style of a CPU temperature, which sums on the device while the atoms are there.
template <class Cpu>
class TemperatureGPU : public ComputeOnDevice<Cpu>, public DeviceTemperature {
 public:
  using ComputeOnDevice<Cpu>::ComputeOnDevice;

  double compute_scalar() override {
    if (!this->atoms_on_device()) return ComputeOnDevice<Cpu>::compute_scalar();
    this->invoked_scalar = this->update->ntimestep;
    if (this->dynamic != 0) this->setup();
    const double twice_kinetic = sum().trace();
    return this->scalar = this->dof > 0 ? twice_kinetic / (this->dof * this->force->boltz) : 0;
  }

  void compute_vector() override {
    if (!this->atoms_on_device()) return ComputeOnDevice<Cpu>::compute_vector();
    this->invoked_vector = this->update->ntimestep;
    std::fill_n(this->vector, 6, 0.0);
    add_virial(sum(), this->vector);
  }

 private:
  Tensor<double> sum() const {
    return this->context_->stepper->kinetic_sum(*groups()) * this->force->mvv2e;
  }
};

class TempGPU final : public TemperatureGPU<LAMMPS_NS::ComputeTemp> {
 public:
  using TemperatureGPU::TemperatureGPU;

  // LAMMPS creates thermo_temp before it loads plugins, so the suffix never applies to it.
  static void replace_thermo_temp(LAMMPS_NS::LAMMPS* lmp);
  std::optional<KineticGroups> groups() const override { return KineticGroups{groupbit, 0}; }
};

}  // namespace tessera
