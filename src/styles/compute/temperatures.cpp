#include "compute_temp_asphere.h"
#include "compute_temp_com.h"
#include "compute_temp_deform.h"
#include "compute_temp_partial.h"
#include "compute_temp_region.h"
#include "error.h"
#include "library.h"
#include "src/core/registry.h"
#include "src/core/temperature_reader.h"
#include "src/lammps/computes.h"
#include "src/styles/compute/temp_gpu.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS;

// A temperature with a velocity bias, such as temp/com. Its Thermometer sums it on the device.
template <class Cpu>
class BiasedTemperatureGPU final : public ComputeOnDevice<Cpu>, public DeviceSample {
 public:
  using ComputeOnDevice<Cpu>::ComputeOnDevice;

  // The thermometer belongs to the context, which init() may replace.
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

struct TempAsphere final : TemperatureGPU<LAMMPS_NS::ComputeTempAsphere> {
  using TemperatureGPU::TemperatureGPU;

  std::optional<KineticGroups> groups() const override {
    if (tempbias != 0 || has_superellipsoids(*atom)) return std::nullopt;
    return KineticGroups{counts_rotation_alone(*this) ? 0 : groupbit, groupbit};
  }
};

}  // namespace

void add_temperatures(Registry& registry) {
  registry.compute<TempGPU>("temp/gpu");
  if (lammps_config_has_package("ASPHERE") != 0) registry.compute<TempAsphere>("temp/asphere/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempCOM>>("temp/com/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempDeform>>("temp/deform/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempPartial>>("temp/partial/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempRegion>>("temp/region/gpu");
}

}  // namespace tessera
