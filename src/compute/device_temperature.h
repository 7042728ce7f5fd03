#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "compute.h"
#include "force.h"
#include "modify.h"
#include "plugin/context.h"
#include "plugin/fix_gpu.h"
#include "plugin/plain_name.h"
#include "update.h"

namespace tessera {

class DeviceTemperature {
 public:
  // What it sums, or nothing if it needs the atoms on the host.
  virtual std::optional<KineticGroups> groups() const = 0;

  static std::optional<KineticGroups> groups_of(const LAMMPS_NS::Compute& compute) {
    const auto* temperature = dynamic_cast<const DeviceTemperature*>(&compute);
    return temperature != nullptr ? temperature->groups() : std::nullopt;
  }

 protected:
  ~DeviceTemperature() = default;
};

// Makes a /gpu style of a CPU temperature, which sums on the device while the atoms are there.
template <class Cpu>
class TemperatureGPU : public Cpu, public DeviceTemperature {
 public:
  using Cpu::Cpu;

  void post_constructor() override { use_plain_name(this->style); }

  void init() override {
    Cpu::init();
    const auto* package = dynamic_cast<FixGPU*>(this->modify->get_fix_by_id(FixGPU::fix_id));
    context_ = package != nullptr ? package->context() : nullptr;
  }

  double compute_scalar() override {
    if (!atoms_on_device()) return Cpu::compute_scalar();
    this->invoked_scalar = this->update->ntimestep;
    if (this->dynamic != 0) this->setup();
    const double twice_kinetic = sum().trace();
    return this->scalar = this->dof > 0 ? twice_kinetic / (this->dof * this->force->boltz) : 0;
  }

  void compute_vector() override {
    if (!atoms_on_device()) return Cpu::compute_vector();
    this->invoked_vector = this->update->ntimestep;
    std::fill_n(this->vector, 6, 0.0);
    add_virial(sum(), this->vector);
  }

 private:
  bool atoms_on_device() const { return context_ && context_->resident.atoms_on_device(); }
  Tensor<double> sum() const {
    return context_->resident.kinetic_sum(*groups()) * this->force->mvv2e;
  }

  std::shared_ptr<Context> context_;
};

}  // namespace tessera
