#include <type_traits>

#include "compute_erotate_sphere.h"
#include "compute_temp_asphere.h"
#include "compute_temp_com.h"
#include "compute_temp_deform.h"
#include "compute_temp_partial.h"
#include "compute_temp_ramp.h"
#include "compute_temp_region.h"
#include "compute_temp_sphere.h"
#include "library.h"
#include "src/core/errors.h"
#include "src/core/registry.h"
#include "src/core/temperature_reader.h"
#include "src/lammps/chunk_temperatures.h"
#include "src/lammps/computes.h"
#include "src/styles/compute/temp_gpu.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS;

// A temperature with a velocity bias, such as temp/com.
template <class Cpu>
struct BiasedTemperatureGPU : TemperatureGPU<Cpu>, DeviceSample {
  using TemperatureGPU<Cpu>::TemperatureGPU;

  std::optional<AtomQuantities> inputs() const override {
    return temperature_obstacle(*this).empty() ? DeviceSample::inputs() : std::nullopt;
  }
};

// Compute temp/profile or temp/chunk, whose bias is the profile that was measured last. Once the
// device has a copy, that is always the latest: what the CPU class measures is sent at once, and
// the CPU class fetches the profile before it removes it.
template <class Cpu>
class BinnedTemperatureGPU : public BiasedTemperatureGPU<Cpu>, public BinnedTemperature {
  using Base = BiasedTemperatureGPU<Cpu>;

 public:
  using Base::Base;

  void init() override {
    fetch();
    bins_.reset();
    Base::init();
  }

  std::shared_ptr<BinVelocities> bin_velocities() override {
    if (!bins_) {
      bins_ = std::make_shared<BinVelocities>(this->context_->system, binning_of(*this));
      send();
    }
    return bins_;
  }

  double compute_scalar() override {
    measure([&] { Base::compute_scalar(); });
    return this->scalar;
  }
  void compute_vector() override {
    measure([&] { Base::compute_vector(); });
  }
  void compute_array() override {
    measure([&] {
      if (!this->atoms_on_device()) return Base::compute_array();
      this->invoked_array = this->update->ntimestep;
      fill_array(*this, *bin_velocities());
    });
  }

  void remove_bias(int atom, double* velocity) override {
    catch_up();
    Base::remove_bias(atom, velocity);
  }
  void remove_bias_all() override {
    catch_up();
    Base::remove_bias_all();
  }

 private:
  template <class Measure>
  void measure(Measure in_either_place) {
    host_current_on_ = -1;
    if (this->atoms_on_device()) return in_either_place();
    // Chunks and their velocities are found once a step, and atoms may have migrated since.
    if constexpr (std::is_same_v<Cpu, ComputeTempChunk>) catch_up();
    in_either_place();
    send();
    host_current_on_ = this->update->ntimestep;
  }

  void catch_up() {
    if (!bins_ || host_current_on_ == this->update->ntimestep) return;
    fetch();
    sort_into_bins(*this);
    host_current_on_ = this->update->ntimestep;
  }

  void send() {
    if (bins_) with_lammps_errors(this->lmp, [&] { bins_->upload(velocities_of(*this)); });
  }
  void fetch() {
    if (bins_) with_lammps_errors(this->lmp, [&] { set_velocities(*this, bins_->download()); });
  }

  std::shared_ptr<BinVelocities> bins_;
  bigint host_current_on_ = -1;  // the step on which the CPU class has the latest profile
};

// Chunks that no thermostat on the device could follow, such as molecules, are still summed there
// for output.
struct TempChunk final : BinnedTemperatureGPU<ComputeTempChunk> {
  using BinnedTemperatureGPU::BinnedTemperatureGPU;

  std::optional<AtomQuantities> inputs() const override {
    return sampled_chunks(*this) != nullptr ? AtomQuantities{} : BinnedTemperatureGPU::inputs();
  }

  int lock_length() override {
    return samples() ? sampled_chunks(*this)->count_chunks() : BinnedTemperatureGPU::lock_length();
  }

  double compute_scalar() override {
    if (samples()) return sample_temperature(*this);
    BinnedTemperatureGPU::compute_scalar();
    // The CPU class leaves it unset, though thermostats and pressures read it.
    if (!atoms_on_device()) dof = count_freedoms(*this);
    return scalar;
  }
  void compute_vector() override {
    samples() ? sample_kinetic_tensor(*this) : BinnedTemperatureGPU::compute_vector();
  }
  void compute_array() override {
    samples() ? sample_each_chunk(*this) : BinnedTemperatureGPU::compute_array();
  }

  bool samples() const { return atoms_on_device() && sampled_chunks(*this) != nullptr; }
};

struct TempAsphere final : PlainTemperatureGPU<LAMMPS_NS::ComputeTempAsphere> {
  using PlainTemperatureGPU::PlainTemperatureGPU;

  std::optional<KineticGroups> groups() const override {
    if (tempbias != 0 || has_superellipsoids(*atom) || has_changing_constraints(*this))
      return std::nullopt;
    return KineticGroups{counts_rotation_alone(*this) ? 0 : groupbit, groupbit,
                         Particles::ellipsoids};
  }
};

struct TempSphere final : BiasedTemperatureGPU<ComputeTempSphere> {
  using BiasedTemperatureGPU::BiasedTemperatureGPU;

  // A plain sum comes with a step's reports.
  KineticReading read() override {
    if (tempbias != 0 || counts_anew(*this)) return BiasedTemperatureGPU::read();
    return {context_->stepper->kinetic_sum(groups_of_spheres(*this)), {}, dof};
  }
};

struct ErotateSphere final : ComputeOnDevice<ComputeERotateSphere>, DeviceTemperature {
  using ComputeOnDevice::ComputeOnDevice;

  std::optional<KineticGroups> groups() const override {
    return KineticGroups{0, groupbit, Particles::spheres};
  }
  double compute_scalar() override {
    if (!atoms_on_device()) return ComputeOnDevice::compute_scalar();
    invoked_scalar = update->ntimestep;
    return scalar = context_->stepper->kinetic_sum(*groups()).trace() * force->mvv2e / 2;
  }
};

}  // namespace

void add_temperatures(Registry& registry) {
  registry.compute<ErotateSphere>("erotate/sphere/gpu");
  registry.compute<TempGPU>("temp/gpu");
  if (lammps_config_has_package("ASPHERE") != 0) registry.compute<TempAsphere>("temp/asphere/gpu");
  registry.compute<TempChunk>("temp/chunk/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempCOM>>("temp/com/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempDeform>>("temp/deform/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempPartial>>("temp/partial/gpu");
  registry.compute<BinnedTemperatureGPU<ComputeTempProfile>>("temp/profile/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempRamp>>("temp/ramp/gpu");
  registry.compute<BiasedTemperatureGPU<ComputeTempRegion>>("temp/region/gpu");
  registry.compute<TempSphere>("temp/sphere/gpu");
}

}  // namespace tessera
