#include "compute_com.h"
#include "compute_displace_atom.h"
#include "compute_gyration.h"
#include "compute_heat_flux.h"
#include "compute_msd.h"
#include "compute_reduce.h"
#include "compute_reduce_region.h"
#include "compute_vacf.h"
#include "fix_store_atom.h"
#include "force.h"
#include "group.h"
#include "lib/atoms/carried_values.h"
#include "src/core/device_compute.h"
#include "src/core/registry.h"
#include "src/lammps/computes.h"
#include "src/styles/compute/atom_values_gpu.h"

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

struct GyrationGPU final : SampleGPU<LAMMPS_NS::ComputeGyration> {
  using SampleGPU::SampleGPU;

  double compute_scalar() override {
    if (!atoms_on_device()) return SampleGPU::compute_scalar();
    invoked_scalar = update->ntimestep;
    const Vec3d diagonal = tensor().first;
    return scalar = std::sqrt(diagonal.x + diagonal.y + diagonal.z);
  }

  void compute_vector() override {
    if (!atoms_on_device()) return SampleGPU::compute_vector();
    const auto [diagonal, shear] = tensor();
    set_vector(diagonal);
    set_vector(shear, 3);
  }

  Vectors tensor() const {
    const double mass = group->dynamic[igroup] != 0 ? group->mass(igroup) : group_mass(*this);
    const auto [diagonal, shear] =
        over_ranks(sampling().sampler.second_mass_moment(groupbit, centre_of_mass(mass)));
    const double per_mass = mass > 0 ? 1 / mass : 0;
    return {diagonal * per_mass, shear * per_mass};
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

// Keeps a device copy of the vector that a compute has stored for each atom.
template <class Base>
class WithOrigins : public Base {
 public:
  using Base::Base;

  // The origins belong to the context, which init() may replace.
  void init() override {
    origins_.reset();
    Base::init();
  }

  void update_topology() override {
    if (origins_) origins();
  }

 protected:
  virtual const LAMMPS_NS::FixStoreAtom* stored() const = 0;

  const double* origins() {
    if (!origins_) origins_.emplace(this->context_->system, "samples", 3);
    double** rows = stored()->astore;
    origins_->follow([&](int host, double* values) { std::copy_n(rows[host], 3, values); });
    return origins_->data();
  }

 private:
  std::optional<CarriedValues> origins_;
};

struct DisplacementGPU final : WithOrigins<AtomValuesGPU<LAMMPS_NS::ComputeDisplaceAtom>> {
  using WithOrigins::WithOrigins;

  const LAMMPS_NS::FixStoreAtom* stored() const override { return fixed_origins(*this); }
  bool has_device_form() const override { return stored() != nullptr; }
  bool takes_host_readers() const override { return atoms_on_device(); }
  void evaluate(double* values) override {
    context_->sampling.sampler.store_displacements(groupbit, origins(), values);
  }
};

// The base of msd and vacf.
template <class Cpu>
class SinceOrigin : public WithOrigins<SampleGPU<Cpu>> {
 public:
  using WithOrigins<SampleGPU<Cpu>>::WithOrigins;

 protected:
  const LAMMPS_NS::FixStoreAtom* stored() const override { return this->fix; }

  void set_means(Vec3d sums, LAMMPS_NS::bigint atoms) {
    const Vec3d means = sums * (1 / max(1.0, static_cast<double>(atoms)));
    this->set_vector(means);
    this->vector[3] = means.x + means.y + means.z;
  }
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

// Compute reduce and reduce/region. The device reduces this rank's atoms, and the CPU class
// combines the ranks.
template <class Cpu>
class ReduceGPU final : public SampleGPU<Cpu> {
 public:
  using SampleGPU<Cpu>::SampleGPU;

  std::optional<AtomQuantities> inputs() const override {
    const LAMMPS_NS::Region* within = this->region;
    if (this->input_mode == Cpu::LOCAL || this->replace != nullptr || this->mode == Cpu::MINABS ||
        (within != nullptr && (changes_with_time(within) || !region_obstacle(within).empty())))
      return std::nullopt;
    return quantities_of(*this->lmp, this->values);
  }

 private:
  double compute_one(int input, int atom_index) override {
    if (!this->atoms_on_device()) return SampleGPU<Cpu>::compute_one(input, atom_index);
    if (input == 0) {
      Sampling& sampling = this->sampling();
      moments_ = sampling.sampler.moments(this->groupbit, read_shape(this->region),
                                          sampling.values_of(inputs().value(), this->groupbit));
    }
    // What the CPU gives for no atoms.
    constexpr double big = 1e20;
    const Sampler::Moments& moments = moments_[input];
    const int how = this->mode;
    this->index = -1;
    if (how == Cpu::SUM || how == Cpu::AVE) return moments.sum;
    if (how == Cpu::SUMSQ || how == Cpu::AVESQ) return moments.sum_of_squares;
    if (how == Cpu::MINN) return min(moments.least, big);
    if (how == Cpu::MAXX) return max(moments.greatest, -big);
    if (how == Cpu::MAXABS) return std::max({0.0, moments.greatest, -moments.least});
    return moments.sum_of_magnitudes;
  }

  LAMMPS_NS::bigint count(int input) override {
    if (!this->atoms_on_device()) return SampleGPU<Cpu>::count(input);
    return std::llround(this->context_->system.ranks.sum(moments_[input].count));
  }

  std::vector<Sampler::Moments> moments_;
};

}  // namespace

void add_sampling_styles(Registry& registry) {
  registry.compute<ComGPU>("com/gpu");
  registry.compute<DisplacementGPU>("displace/atom/gpu");
  registry.compute<GyrationGPU>("gyration/gpu");
  registry.compute<HeatFluxGPU>("heat/flux/gpu");
  registry.compute<MsdGPU>("msd/gpu");
  registry.compute<ReduceGPU<LAMMPS_NS::ComputeReduce>>("reduce/gpu");
  registry.compute<ReduceGPU<LAMMPS_NS::ComputeReduceRegion>>("reduce/region/gpu");
  registry.compute<VacfGPU>("vacf/gpu");
}

}  // namespace tessera
