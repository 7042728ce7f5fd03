#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "compute_temp.h"
#include "error.h"
#include "force.h"
#include "src/core/device_compute.h"
#include "src/core/temperature_reader.h"
#include "src/lammps/temperatures.h"
#include "src/styles/compute/compute_on_device.h"
#include "update.h"

namespace tessera {

// Makes a /gpu style of a CPU temperature, which sums on the device while the atoms are there.
template <class Cpu>
class TemperatureGPU : public ComputeOnDevice<Cpu> {
 public:
  using ComputeOnDevice<Cpu>::ComputeOnDevice;

  // The thermometer belongs to the context, which init() may replace.
  void init() override {
    thermometer_.reset();
    ComputeOnDevice<Cpu>::init();
  }

  double compute_scalar() override {
    if (!this->atoms_on_device()) return ComputeOnDevice<Cpu>::compute_scalar();
    this->invoked_scalar = this->update->ntimestep;
    const KineticReading reading = read();
    this->dof = reading.freedoms;
    // A run that pours or deposits may start with no atoms, and never count them again.
    const bool recounts = this->dynamic != 0 || among(this->style, "temp/region");
    if (this->dof < 0 && reading.total().trace() != 0 && (recounts || this->natoms_temp > 0)) {
      this->error->all(
          FLERR, LAMMPS_NS::Error::NOLASTLINE,
          "Temperature compute degrees of freedom < 0. Lower compute_modify extra/dof");
    }
    return this->scalar = reading.temperature(this->force->boltz / this->force->mvv2e);
  }

  void compute_vector() override {
    if (!this->atoms_on_device()) return ComputeOnDevice<Cpu>::compute_vector();
    this->invoked_vector = this->update->ntimestep;
    std::fill_n(this->vector, 6, 0.0);
    add_virial(read().total() * this->force->mvv2e, this->vector);
  }

 protected:
  virtual KineticReading read() {
    if (!thermometer_) thermometer_ = std::make_unique<Thermometer>(this->context_->system);
    thermometer_->configure(read_temperature(*this->lmp, *this));
    return thermometer_->read();
  }

 private:
  std::unique_ptr<Thermometer> thermometer_;
};

// A temperature without a bias. Unless it must count its atoms, its sum comes with a step's
// reports.
template <class Cpu>
class PlainTemperatureGPU : public TemperatureGPU<Cpu>, public DeviceTemperature {
 public:
  using TemperatureGPU<Cpu>::TemperatureGPU;

 private:
  KineticReading read() override {
    if (counts_anew(*this)) return TemperatureGPU<Cpu>::read();
    return {this->context_->stepper->kinetic_sum(*groups()), {}, this->dof};
  }
};

class TempGPU final : public PlainTemperatureGPU<LAMMPS_NS::ComputeTemp> {
 public:
  using PlainTemperatureGPU::PlainTemperatureGPU;

  // LAMMPS creates thermo_temp before it loads plugins, so the suffix never applies to it.
  static void replace_thermo_temp(LAMMPS_NS::LAMMPS* lmp);
  double compute_scalar() override;
  std::optional<KineticGroups> groups() const override {
    if (has_changing_constraints(*this)) return std::nullopt;
    return KineticGroups{groupbit, 0};
  }
};

}  // namespace tessera
