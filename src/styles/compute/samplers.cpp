#include "compute_com.h"
#include "compute_heat_flux.h"
#include "compute_msd.h"
#include "compute_reduce.h"
#include "compute_vacf.h"
#include "fix_store_atom.h"
#include "force.h"
#include "group.h"
#include "lib/atoms/carried_values.h"
#include "src/core/device_compute.h"
#include "src/core/registry.h"
#include "src/lammps/computes.h"
#include "src/styles/compute/compute_on_device.h"

namespace tessera {

using LAMMPS_NS::ComputeHeatFlux;

namespace {

using Vectors = Sampler::Vectors;

// The base of the computes that reduce over atoms. Only their results leave the device.
template <class Cpu>
class SampleGPU : public ComputeOnDevice<Cpu>, public DeviceSample {
 public:
  using ComputeOnDevice<Cpu>::ComputeOnDevice;

 protected:
  Sampling& sampling() const { return this->context_->sampling; }

  Vectors over_ranks(Vectors sums) const {
    this->context_->system.ranks.sum(&sums.first.x, sizeof(sums) / sizeof(double));
    return sums;
  }

  Vec3d centre_of_mass(double mass) const {
    const Vec3d moment = over_ranks({sampling().sampler.mass_moment(this->groupbit), {}}).first;
    return mass > 0 ? moment * (1 / mass) : Vec3d{};
  }

  void set_vector(Vec3d values, int first = 0) {
    this->invoked_vector = this->update->ntimestep;
    for (int axis = 0; axis < 3; ++axis) this->vector[first + axis] = values[axis];
  }
};

struct ComGPU final : SampleGPU<LAMMPS_NS::ComputeCOM> {
  using SampleGPU::SampleGPU;

  void compute_vector() override {
    if (!atoms_on_device()) return SampleGPU::compute_vector();
    set_vector(
        centre_of_mass(group->dynamic[igroup] != 0 ? group->mass(igroup) : group_mass(*this)));
  }
};

struct HeatFluxGPU final : SampleGPU<ComputeHeatFlux> {
  using SampleGPU::SampleGPU;

  std::optional<AtomQuantities> inputs() const override {
    AtomQuantities parts;
    for (Compute* part : parts_of_flux(*this)) {
      const auto quantity = quantity_of(*lmp, *part, 1);
      if (!quantity) return std::nullopt;
      parts.push_back(*quantity);
    }
    return parts;
  }

  void compute_vector() override {
    if (!atoms_on_device()) return SampleGPU::compute_vector();
    const std::vector<AtomValue> parts = sampling().values_of(inputs().value(), groupbit);
    const auto [convection, work] =
        over_ranks(sampling().sampler.heat_flux(groupbit, parts[0], parts[1], parts[2]));
    set_vector(convection - work * (1 / force->nktv2p));
    set_vector(convection, 3);
  }
};

// The base of msd and vacf. It keeps a device copy of LAMMPS's stored vector for each atom.
template <class Cpu>
class SinceOrigin : public SampleGPU<Cpu> {
 public:
  using SampleGPU<Cpu>::SampleGPU;

  // The origins belong to the context, which init() may replace.
  void init() override {
    origins_.reset();
    SampleGPU<Cpu>::init();
  }

  void update_topology() override {
    if (origins_) origins();
  }

 protected:
  const double* origins() {
    if (!origins_) origins_.emplace(this->context_->system, "samples", 3);
    origins_->follow(
        [&](int host, double* values) { std::copy_n(this->fix->astore[host], 3, values); });
    return origins_->data();
  }

  void set_means(Vec3d sums, LAMMPS_NS::bigint atoms) {
    const Vec3d means = sums * (1 / max(1.0, static_cast<double>(atoms)));
    this->set_vector(means);
    this->vector[3] = means.x + means.y + means.z;
  }

 private:
  std::optional<CarriedValues> origins_;
};

struct MsdGPU final : SinceOrigin<LAMMPS_NS::ComputeMSD> {
  using SinceOrigin::SinceOrigin;

  std::optional<AtomQuantities> inputs() const override {
    return avflag == 0 ? SinceOrigin::inputs() : std::nullopt;
  }

  void compute_vector() override {
    if (!atoms_on_device()) return SinceOrigin::compute_vector();
    const Vec3d shift = comflag != 0 ? centre_of_mass(masstotal) : Vec3d{};
    const auto [sums, count] =
        over_ranks(sampling().sampler.squared_displacement(groupbit, origins(), shift));
    // The group has lost atoms, which is the CPU style's error to give.
    if (msd_refuses_lost_atoms && count.x != static_cast<double>(nmsd)) {
      return SinceOrigin::compute_vector();
    }
    set_means(sums, nmsd);
  }
};

struct VacfGPU final : SinceOrigin<LAMMPS_NS::ComputeVACF> {
  using SinceOrigin::SinceOrigin;

  void compute_vector() override {
    if (!atoms_on_device()) return SinceOrigin::compute_vector();
    set_means(over_ranks(sampling().sampler.velocity_overlap(groupbit, origins())).first, nvacf);
  }
};

// Compute reduce. The device reduces this rank's atoms, and the CPU class combines the ranks.
class ReduceGPU final : public SampleGPU<LAMMPS_NS::ComputeReduce> {
 public:
  using SampleGPU::SampleGPU;

  std::optional<AtomQuantities> inputs() const override {
    if (input_mode == LOCAL || replace != nullptr || mode == MINABS) return std::nullopt;
    return quantities_of(*lmp, values);
  }

 private:
  double compute_one(int input, int atom_index) override {
    if (!atoms_on_device()) return SampleGPU::compute_one(input, atom_index);
    if (input == 0) {
      moments_ =
          sampling().sampler.moments(groupbit, sampling().values_of(inputs().value(), groupbit));
    }
    // What the CPU gives for no atoms.
    constexpr double big = 1e20;
    const Sampler::Moments& moments = moments_[input];
    index = -1;
    if (mode == SUM || mode == AVE) return moments.sum;
    if (mode == SUMSQ || mode == AVESQ) return moments.sum_of_squares;
    if (mode == MINN) return min(moments.least, big);
    if (mode == MAXX) return max(moments.greatest, -big);
    if (mode == MAXABS) return std::max({0.0, moments.greatest, -moments.least});
    return moments.sum_of_magnitudes;
  }

  LAMMPS_NS::bigint count(int input) override {
    if (!atoms_on_device()) return SampleGPU::count(input);
    return std::llround(context_->system.ranks.sum(moments_[input].count));
  }

  std::vector<Sampler::Moments> moments_;
};

}  // namespace

void add_sampling_styles(Registry& registry) {
  registry.compute<ComGPU>("com/gpu");
  registry.compute<HeatFluxGPU>("heat/flux/gpu");
  registry.compute<MsdGPU>("msd/gpu");
  registry.compute<ReduceGPU>("reduce/gpu");
  registry.compute<VacfGPU>("vacf/gpu");
}

}  // namespace tessera
