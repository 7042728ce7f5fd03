#include "compute/temperatures.h"

#include <typeinfo>

#include "compute/compute_on_device.h"
#include "compute/device_sample.h"
#include "compute/temp_gpu.h"
#include "compute_temp_com.h"
#include "compute_temp_deform.h"
#include "compute_temp_partial.h"
#include "compute_temp_region.h"
#include "domain.h"
#include "error.h"
#include "fix/deform_gpu.h"
#include "fix/region_reader.h"
#include "plugin/registry.h"
#include "step/among.h"
#include "step/obstacles.h"

namespace tessera {

using LAMMPS_NS::Compute, LAMMPS_NS::ComputeTempCOM, LAMMPS_NS::ComputeTempDeform,
    LAMMPS_NS::ComputeTempPartial, LAMMPS_NS::ComputeTempRegion;

namespace {

// These name the protected members; they are never instantiated.
struct PartialMembers : ComputeTempPartial {
  using ComputeTempPartial::xflag, ComputeTempPartial::yflag, ComputeTempPartial::zflag;
};
struct DriftMembers : ComputeTempCOM {
  using ComputeTempCOM::masstotal;
};
struct RegionMembers : ComputeTempRegion {
  using Compute::extra_dof, ComputeTempRegion::region;
};

const LAMMPS_NS::Region* region_of(const Compute& compute) {
  return static_cast<const ComputeTempRegion&>(compute).*&RegionMembers::region;
}

// The temperature that temp/deform takes of the velocities within the flow, or null.
Compute* within_flow(const Compute& compute) {
  if (!among(compute.style, "temp/deform")) return nullptr;
  return inner_temperature(static_cast<const ComputeTempDeform&>(compute));
}

Bias with_flow(const LAMMPS_NS::LAMMPS& lmp, Bias bias) {
  if (const Deformation* deformation = DeformGPU::deformation_of(lmp)) {
    bias.flow = deformation->flow();
  }
  return bias;
}

std::optional<KineticGroups> unbiased_groups(const Compute& compute) {
  if (typeid(compute) == typeid(LAMMPS_NS::ComputeTemp)) return {{compute.groupbit, 0}};
  return DeviceTemperature::groups_of(compute);
}

Vec3d kept_components(const Compute& compute) {
  const auto& partial = static_cast<const ComputeTempPartial&>(compute);
  return Vec3i{partial.*&PartialMembers::xflag, partial.*&PartialMembers::yflag,
               partial.*&PartialMembers::zflag}
      .as<double>();
}

template <class Cpu>
class BiasedTemperatureGPU final : public ComputeOnDevice<Cpu>, public DeviceSample {
 public:
  using ComputeOnDevice<Cpu>::ComputeOnDevice;

  // The thermometer belongs to the context, which this may replace.
  void init() override {
    thermometer_.reset();
    ComputeOnDevice<Cpu>::init();
  }

  std::optional<AtomQuantities> inputs() const override {
    return temperature_obstacle(*this).empty() ? DeviceSample::inputs() : std::nullopt;
  }

  double compute_scalar() override {
    if (!this->atoms_on_device()) return ComputeOnDevice<Cpu>::compute_scalar();
    this->invoked_scalar = this->update->ntimestep;
    const KineticReading& reading = read();
    this->dof = reading.freedoms;
    if (this->dof < 0 && reading.total().trace() > 0) {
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

 private:
  const KineticReading& read() {
    if (!thermometer_) thermometer_ = std::make_unique<Thermometer>(this->context_->system);
    thermometer_->configure(read_temperature(*this->lmp, *this));
    return thermometer_->read();
  }

  std::unique_ptr<Thermometer> thermometer_;
};

}  // namespace

std::string temperature_obstacle(const Compute& compute) {
  if (const Compute* inner = within_flow(compute)) {
    // The CPU then keeps a count of degrees of freedom that depends on who asked for it.
    if (among(inner->style, "temp/region")) return "compute temp/deform of temp/region";
    return temperature_obstacle(*inner);
  }
  if (among(compute.style, "temp/region")) return region_obstacle(region_of(compute));
  if (among(compute.style, "temp/partial temp/com temp/deform") || unbiased_groups(compute))
    return {};
  return fmt::format("compute {}", compute.style);
}

std::string recount_obstacle(const LAMMPS_NS::LAMMPS& lmp, const Compute& compute) {
  const bool recounts = drops_atoms(lmp) && TempGPU::recounts_atoms(compute);
  return recounts ? "dynamic/dof in a box that atoms can leave" : "";
}

bool removes_drift(const Compute& compute) {
  const Compute* inner = within_flow(compute);
  return among((inner != nullptr ? *inner : compute).style, "temp/com");
}

void measure_drifts(const LAMMPS_NS::LAMMPS& lmp) {
  for (Compute* compute : lmp.modify->get_compute_list()) {
    if (removes_drift(*compute)) compute->compute_scalar();
  }
}

Temperature read_temperature(const LAMMPS_NS::LAMMPS& lmp, Compute& compute) {
  Temperature temperature{{compute.groupbit, 0}, {}, Bias{}};
  if (Compute* inner = within_flow(compute)) {
    temperature = read_temperature(lmp, *inner);
    temperature.bias = with_flow(lmp, temperature.bias.value_or(Bias{}));
  } else if (among(compute.style, "temp/deform")) {
    temperature.bias = with_flow(lmp, {});
  } else if (const std::optional<KineticGroups> groups = unbiased_groups(compute)) {
    temperature = {*groups, {}, std::nullopt};
  } else if (among(compute.style, "temp/partial")) {
    temperature.bias->kept = kept_components(compute);
  } else if (among(compute.style, "temp/com")) {
    temperature.bias->removes_drift = true;
    // Without dynamic/dof the CPU keeps the mass from the start of the run.
    if (!TempGPU::recounts_atoms(compute)) {
      temperature.bias->stated_mass =
          static_cast<const ComputeTempCOM&>(compute).*&DriftMembers::masstotal;
    }
  } else {
    temperature.bias->region = read_shape(region_of(compute));
    temperature.freedoms = {-(compute.*&RegionMembers::extra_dof), 1.0 * lmp.domain->dimension};
    return temperature;
  }
  if (TempGPU::recounts_atoms(compute)) compute.setup();
  temperature.freedoms = {compute.dof, 0};
  return temperature;
}

void add_biased_temperatures(Registry& registry) {
  registry.compute<BiasedTemperatureGPU<ComputeTempCOM>>("temp/com/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempDeform>>("temp/deform/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempPartial>>("temp/partial/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempRegion>>("temp/region/gpu");
}

}  // namespace tessera
