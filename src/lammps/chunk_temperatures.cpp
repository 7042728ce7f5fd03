// The thermal energy is the whole less that of the chunks' centres, so it needs no second pass.
#include "src/lammps/chunk_temperatures.h"

#include <algorithm>

#include "error.h"
#include "force.h"
#include "lib/runtime/vector_at.h"
#include "src/lammps/enums.h"
#include "src/lammps/temperatures.h"
#include "update.h"

namespace tessera {

using LAMMPS_NS::ComputeTempChunk;

namespace {

using Momentum = ChunkSums::Weighted;

ChunkSums& assign_atoms(ComputeTempChunk& compute) {
  DeviceChunks& chunks = *sampled_chunks(compute);
  compute.nchunk = chunks.count_chunks();
  if (compute.nchunk > compute.maxchunk) compute.allocate();
  return chunks.assign_atoms(compute.groupbit);
}

// As on the CPU, the chunks' velocities are those of the step's first measurement.
const Momentum* measure_velocities(ComputeTempChunk& compute, ChunkSums& sums) {
  const Momentum* momenta = sums.momenta();
  const LAMMPS_NS::bigint now = compute.update->ntimestep;
  if (std::exchange(compute.comstep, now) == now) return momenta;
  for (int chunk = 0; chunk < compute.nchunk; ++chunk)
    store_vector(momenta[chunk].mean(), compute.vcmall[chunk]);
  return momenta;
}

// What taking a velocity from all of a chunk's atoms adds to their m v v.
Tensor<double> change_by_removing(Vec3d velocity, const Momentum& momentum) {
  return outer(velocity, velocity * momentum.weight - momentum.sum) +
         outer(momentum.sum, -velocity);
}

ChunkSums::WeightedTensor thermal_total(ComputeTempChunk& compute) {
  ChunkSums& sums = assign_atoms(compute);
  ChunkSums::WeightedTensor total = sums.kinetic_total();
  if (compute.comflag == 0) return total;
  const Momentum* momenta = measure_velocities(compute, sums);
  for (int chunk = 0; chunk < compute.nchunk; ++chunk)
    total.sum += change_by_removing(vector_at(compute.vcmall[chunk]), momenta[chunk]);
  return total;
}

double temperature_of(const ComputeTempChunk& compute, double twice_kinetic, double freedoms) {
  const LAMMPS_NS::Force& units = *compute.force;
  return freedoms > 0 ? std::max(twice_kinetic, 0.0) * units.mvv2e / (freedoms * units.boltz) : 0;
}

}  // namespace

DeviceChunks* sampled_chunks(const ComputeTempChunk& compute) {
  if (compute.biasflag != 0 || chunk_obstacle(compute) == nullptr) return nullptr;
  return DeviceChunks::of(compute.cchunk);
}

double sample_temperature(ComputeTempChunk& compute) {
  compute.invoked_scalar = compute.update->ntimestep;
  const auto [thermal, atoms] = thermal_total(compute);
  compute.dof = compute.nchunk * compute.cdof + atoms * compute.adof;
  if (compute.dof < 0 && atoms > 0) {
    compute.error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                       "Temperature compute degrees of freedom < 0. Raise its adof or cdof");
  }
  return compute.scalar = temperature_of(compute, thermal.trace(), compute.dof);
}

void sample_kinetic_tensor(ComputeTempChunk& compute) {
  compute.invoked_vector = compute.update->ntimestep;
  const Tensor<double> sum = thermal_total(compute).sum * compute.force->mvv2e;
  store_vector({sum.xx, sum.yy, sum.zz}, compute.vector);
  store_vector({sum.xy, sum.xz, sum.yz}, compute.vector + 3);
}

void sample_each_chunk(ComputeTempChunk& compute) {
  compute.invoked_array = compute.update->ntimestep;
  ChunkSums& sums = assign_atoms(compute);
  const int chunks = compute.size_array_rows = compute.nchunk;
  const auto sums_of = [&](const AtomValue& value) {
    const double* rows = sums.sums(value);
    return std::vector<double>(rows, rows + chunks);
  };
  const std::vector<double> atoms = sums_of({AtomValue::Kind::one});
  const std::vector<double> whole = sums_of({AtomValue::Kind::kinetic, 0, ~0, 1});
  const Momentum* momenta = measure_velocities(compute, sums);

  const double to_energy = compute.force->mvv2e / 2;
  for (int chunk = 0; chunk < chunks; ++chunk) {
    const Vec3d velocity = vector_at(compute.vcmall[chunk]);
    const double internal =
        std::max(whole[chunk] + change_by_removing(velocity, momenta[chunk]).trace(), 0.0);
    for (int column = 0; column < compute.nvalues; ++column) {
      double& value = compute.array[chunk][column];
      if (compute.which[column] == lammps_enum::chunk_temperature) {
        value = temperature_of(compute, compute.comflag != 0 ? internal : whole[chunk],
                               compute.cdof + compute.adof * atoms[chunk]);
      } else if (compute.which[column] == lammps_enum::chunk_centre_energy) {
        value = to_energy * momenta[chunk].weight * norm_sq(velocity);
      } else {
        value = to_energy * internal;
      }
    }
  }
}

}  // namespace tessera
