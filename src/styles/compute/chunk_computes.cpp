// The computes that give a row for each chunk. The device sums over the atoms, and the host's
// threads turn each chunk's sums into its row.
#include "src/lammps/chunk_computes.h"

#include <algorithm>
#include <atomic>

#include "atom.h"
#include "compute_angmom_chunk.h"
#include "compute_com_chunk.h"
#include "compute_dipole_chunk.h"
#include "compute_gyration_chunk.h"
#include "compute_inertia_chunk.h"
#include "compute_msd_chunk.h"
#include "compute_omega_chunk.h"
#include "compute_property_chunk.h"
#include "compute_reduce_chunk.h"
#include "compute_torque_chunk.h"
#include "compute_vcm_chunk.h"
#include "domain.h"
#include "error.h"
#include "lib/runtime/vector_at.h"
#include "math_eigen.h"
#include "src/core/device_compute.h"
#include "src/core/registry.h"
#include "src/lammps/device_chunks.h"
#include "src/styles/compute/compute_on_device.h"
#include "update.h"

namespace tessera {
namespace {

// The base of them all. Where the device cannot take the sample, the CPU class does, from the
// fields that the access table names.
template <class Cpu>
class ByChunkGPU : public ComputeOnDevice<Cpu>, public DeviceSample {
 public:
  using ComputeOnDevice<Cpu>::ComputeOnDevice;

  void setup() override {
    Cpu::setup();
    const char* reason = obstacle();
    if (!this->context_ || reason == nullptr) return;
    this->context_->report.note(
        fmt::format("compute {} {} runs on the host with {}", this->id, this->style, reason));
  }

  std::optional<AtomQuantities> inputs() const override {
    return this->context_ && obstacle() == nullptr ? quantities() : std::nullopt;
  }

  int lock_length() override {
    return samples() ? this->nchunk = chunks().count_chunks() : Cpu::lock_length();
  }

  void compute_vector() override {
    if (!samples()) return Cpu::compute_vector();
    this->invoked_vector = this->update->ntimestep;
    this->size_vector = measure();
  }

  void compute_array() override {
    if (!samples()) return Cpu::compute_array();
    this->invoked_array = this->update->ntimestep;
    this->size_array_rows = measure();
  }

 protected:
  virtual const char* own_obstacle() const { return nullptr; }
  virtual std::optional<AtomQuantities> quantities() const { return AtomQuantities{}; }
  virtual void fit_rows() {
    if (this->nchunk > this->maxchunk) this->allocate();
  }
  // Fills in the vector or the array.
  virtual void fill() = 0;

  ChunkSums& assign_atoms() const { return chunks().assign_atoms(this->groupbit); }

  // `work` takes a chunk, and must not throw.
  template <class Work>
  void for_each_chunk(Work work) const {
    this->context_->threads.for_each_piece(this->nchunk, [&](int begin, int end) {
      for (int chunk = begin; chunk < end; ++chunk) work(chunk);
    });
  }

  void set_rows(const Vec3d* rows) {
    for_each_chunk([&](int chunk) { store_vector(rows[chunk], this->array[chunk]); });
  }

  // With `ids once` the masses are those of the first run's start.
  Vec3d per_mass(const ChunkSums::Weighted& moment, double& mass) const {
    if (this->massneed != 0) mass = moment.weight;
    return ChunkSums::Weighted{moment.sum, mass}.mean();
  }

  // There the CPU unwraps velocities too.
  const char* flow_obstacle() const {
    return this->domain->deform_vremap != 0 ? "fix deform remap v" : nullptr;
  }

 private:
  const char* obstacle() const {
    if (DeviceChunks::of(this->cchunk) == nullptr) return "chunks that the host assigns";
    return quantities() ? own_obstacle() : "an input that only the host has";
  }
  bool samples() const { return this->atoms_on_device() && obstacle() == nullptr; }
  DeviceChunks& chunks() const { return *DeviceChunks::of(this->cchunk); }

  int measure() {
    this->nchunk = chunks().count_chunks();
    fit_rows();
    fill();
    return this->nchunk;
  }
};

struct CentresGPU final : ByChunkGPU<LAMMPS_NS::ComputeCOMChunk> {
  using ByChunkGPU::ByChunkGPU;

  void fill() override {
    const auto* moments = assign_atoms().mass_moments();
    const bool wraps = wraps_centres(*this);
    for_each_chunk([&](int chunk) {
      store_vector(per_mass(moments[chunk], masstotal[chunk]), array[chunk]);
      if (wraps && masstotal[chunk] > 0) domain->remap(array[chunk]);
    });
  }
};

struct VelocitiesGPU final : ByChunkGPU<LAMMPS_NS::ComputeVCMChunk> {
  using ByChunkGPU::ByChunkGPU;

  void fill() override {
    const auto* momenta = assign_atoms().momenta();
    double* masses = masses_of(*this);
    for_each_chunk(
        [&](int chunk) { store_vector(per_mass(momenta[chunk], masses[chunk]), array[chunk]); });
  }
};

struct DisplacementsGPU final : ByChunkGPU<LAMMPS_NS::ComputeMSDChunk> {
  using ByChunkGPU::ByChunkGPU;

  const char* own_obstacle() const override {
    return firstflag != 0 ? "a run that has had no set-up" : nullptr;
  }

  // The set-up has sized the rows.
  void fit_rows() override {
    if (nchunk == first_count(*this)) return;
    error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
               "Compute msd/chunk nchunk is not static. Give compute chunk/atom nchunk once");
  }

  void fill() override {
    const auto* moments = assign_atoms().mass_moments();
    double** origins = first_centres(*this);
    for_each_chunk([&](int chunk) {
      const Vec3d moved = moments[chunk].mean() - vector_at(origins[chunk]);
      store_vector(moved * moved, array[chunk]);
      array[chunk][3] = norm_sq(moved);
    });
  }
};

struct GyrationsGPU final : ByChunkGPU<LAMMPS_NS::ComputeGyrationChunk> {
  using ByChunkGPU::ByChunkGPU;

  void fill() override { array_flag != 0 ? fill_tensors() : fill_radii(); }

  void fill_radii() {
    const auto* radii = assign_atoms().squared_radii();
    for_each_chunk([&](int chunk) {
      const auto [sum, mass] = radii[chunk];
      vector[chunk] = mass > 0 ? std::sqrt(sum / mass) : 0;
    });
  }

  void fill_tensors() {
    const auto* moments = assign_atoms().second_moments();
    for_each_chunk([&](int chunk) {
      const auto [sum, mass] = moments[chunk];
      const Tensor<double> mean = sum * (mass > 0 ? 1 / mass : 0);
      store_vector({mean.xx, mean.yy, mean.zz}, array[chunk]);
      store_vector({mean.xy, mean.xz, mean.yz}, array[chunk] + 3);
    });
  }
};

Tensor<double> inertia_of(const Tensor<double>& second_moment) {
  const auto [xx, yy, zz, xy, xz, yz] = second_moment;
  // A difference, so that an empty chunk is not written as -0.
  return {yy + zz, xx + zz, xx + yy, 0 - xy, 0 - xz, 0 - yz};
}

struct InertiasGPU final : ByChunkGPU<LAMMPS_NS::ComputeInertiaChunk> {
  using ByChunkGPU::ByChunkGPU;

  void fill() override {
    const auto* moments = assign_atoms().second_moments();
    for_each_chunk([&](int chunk) {
      const Tensor<double> inertia = inertia_of(moments[chunk].sum);
      store_vector({inertia.xx, inertia.yy, inertia.zz}, array[chunk]);
      store_vector({inertia.xy, inertia.yz, inertia.xz}, array[chunk] + 3);
    });
  }
};

struct AngularMomentaGPU final : ByChunkGPU<LAMMPS_NS::ComputeAngmomChunk> {
  using ByChunkGPU::ByChunkGPU;

  const char* own_obstacle() const override { return flow_obstacle(); }
  void fill() override { set_rows(assign_atoms().angular_momenta()); }
};

// Nothing if the principal axes cannot be found.
std::optional<Vec3d> angular_velocity(const ChunkSums::Rotation& rotation) {
  // The CPU's bound, both on the determinant and on a moment's share of the largest.
  constexpr double negligible = 1e-6;
  const Tensor<double> inertia = inertia_of(rotation.second_moment);
  const Vec3d momentum = rotation.angular_momentum;
  const Vec3d a{inertia.xx, inertia.xy, inertia.xz};
  const Vec3d b{inertia.xy, inertia.yy, inertia.yz};
  const Vec3d c{inertia.xz, inertia.yz, inertia.zz};
  const double determinant = dot(a, cross(b, c));
  if (determinant > negligible) {
    return (cross(b, c) * momentum.x + cross(c, a) * momentum.y + cross(a, b) * momentum.z) *
           (1 / determinant);
  }

  // A linear chunk does not turn about its own axis.
  const double matrix[3][3] = {{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}};
  double moments[3];
  double axes[3][3];
  if (MathEigen::jacobi3(matrix, moments, axes) != 0) return std::nullopt;
  const double least = negligible * std::max({moments[0], moments[1], moments[2]});
  Vec3d velocity{};
  for (int k = 0; k < 3; ++k) {
    const Vec3d axis{axes[0][k], axes[1][k], axes[2][k]};
    if (moments[k] >= least && moments[k] != 0)
      velocity += axis * (dot(axis, momentum) / moments[k]);
  }
  return velocity;
}

struct AngularVelocitiesGPU final : ByChunkGPU<LAMMPS_NS::ComputeOmegaChunk> {
  using ByChunkGPU::ByChunkGPU;

  const char* own_obstacle() const override { return flow_obstacle(); }

  void fill() override {
    const auto* rotations = assign_atoms().rotations();
    std::atomic<bool> failed = false;
    for_each_chunk([&](int chunk) {
      const std::optional<Vec3d> velocity = angular_velocity(rotations[chunk]);
      if (!velocity) failed = true;
      store_vector(velocity.value_or(Vec3d{}), array[chunk]);
    });
    if (!failed) return;
    error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
               "Insufficient Jacobi rotations for omega/chunk. Check for positions that are not "
               "finite");
  }
};

struct TorquesGPU final : ByChunkGPU<LAMMPS_NS::ComputeTorqueChunk> {
  using ByChunkGPU::ByChunkGPU;

  void fill() override { set_rows(assign_atoms().torques()); }
};

struct DipolesGPU final : ByChunkGPU<LAMMPS_NS::ComputeDipoleChunk> {
  using ByChunkGPU::ByChunkGPU;

  const char* own_obstacle() const override {
    return atom->mu_flag != 0 ? "point dipoles" : nullptr;
  }

  void fill() override {
    const Vec3d* dipoles = assign_atoms().dipoles(centre_of(*this));
    for_each_chunk([&](int chunk) {
      store_vector(dipoles[chunk], array[chunk]);
      array[chunk][3] = std::sqrt(norm_sq(dipoles[chunk]));
    });
  }
};

struct PropertiesGPU final : ByChunkGPU<LAMMPS_NS::ComputePropertyChunk> {
  using ByChunkGPU::ByChunkGPU;

  void fill() override { fill_properties(*this, assign_atoms()); }
};

struct ReductionsGPU final : ByChunkGPU<LAMMPS_NS::ComputeReduceChunk> {
  using ByChunkGPU::ByChunkGPU;

  std::optional<AtomQuantities> quantities() const override { return reduced_by(*this); }
  void fit_rows() override { make_room(*this); }

  void fill() override {
    // What the CPU starts a minimum or a maximum from.
    constexpr double big = 1e20;
    const auto values = context_->sampling.values_of(reduced_by(*this).value(), groupbit);
    const std::optional<ChunkSums::Extreme> extreme = extreme_of(*this);
    ChunkSums& sums = assign_atoms();
    for (std::size_t column = 0; column < values.size(); ++column) {
      const AtomValue& value = values[column];
      const double* results = extreme ? sums.extremes(value, *extreme) : sums.sums(value);
      for_each_chunk([&](int chunk) {
        double result = results[chunk];
        if (extreme == ChunkSums::Extreme::least) result = std::min(result, big);
        if (extreme == ChunkSums::Extreme::greatest) result = std::max(result, -big);
        (vector_flag != 0 ? vector[chunk] : array[chunk][column]) = result;
      });
    }
  }
};

}  // namespace

void add_chunk_computes(Registry& registry) {
  registry.compute<AngularMomentaGPU>("angmom/chunk/gpu");
  registry.compute<CentresGPU>("com/chunk/gpu");
  registry.compute<DipolesGPU>("dipole/chunk/gpu");
  registry.compute<GyrationsGPU>("gyration/chunk/gpu");
  registry.compute<InertiasGPU>("inertia/chunk/gpu");
  registry.compute<DisplacementsGPU>("msd/chunk/gpu");
  registry.compute<AngularVelocitiesGPU>("omega/chunk/gpu");
  registry.compute<PropertiesGPU>("property/chunk/gpu");
  registry.compute<ReductionsGPU>("reduce/chunk/gpu");
  registry.compute<TorquesGPU>("torque/chunk/gpu");
  registry.compute<VelocitiesGPU>("vcm/chunk/gpu");
}

}  // namespace tessera
