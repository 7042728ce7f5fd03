#include "src/lammps/chunk_computes.h"

#include "compute_dipole_chunk.h"
#include "compute_msd_chunk.h"
#include "compute_property_chunk.h"
#include "compute_reduce_chunk.h"
#include "compute_vcm_chunk.h"
#include "fix_store_global.h"
#include "memory.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

// ComputeDipoleChunk::usecenter and ComputeReduceChunk::mode
enum DipoleCentre { mass_centre };
enum Reduction { by_sum, by_minimum };

}  // namespace

double* masses_of(ComputeVCMChunk& compute) { return compute.masstotal; }

int first_count(const ComputeMSDChunk& compute) { return compute.msdnchunk; }
double** first_centres(const ComputeMSDChunk& compute) { return compute.fix->astore; }

ChunkSums::Centre centre_of(const ComputeDipoleChunk& compute) {
  using Centre = ChunkSums::Centre;
  return compute.usecenter == mass_centre ? Centre::of_mass : Centre::of_geometry;
}

void fill_properties(ComputePropertyChunk& compute, ChunkSums& sums) {
  if (compute.nchunk == 0) return;
  const double* counts = compute.countflag != 0 ? sums.sums({AtomValue::Kind::one}) : nullptr;
  const std::ptrdiff_t columns = compute.nvalues;
  compute.buf = columns == 1 ? compute.vector : compute.array[0];
  const auto counting = &ComputePropertyChunk::pack_count;
  for (int column = 0; column < columns; ++column) {
    const auto pack = compute.pack_choice[column];
    if (pack != counting) {
      (compute.*pack)(column);
      continue;
    }
    for (int chunk = 0; chunk < compute.nchunk; ++chunk)
      compute.buf[chunk * columns + column] = counts[chunk];
  }
}

std::optional<AtomQuantities> reduced_by(const ComputeReduceChunk& compute) {
  return quantities_of(*compute.lmp, compute.values);
}

std::optional<ChunkSums::Extreme> extreme_of(const ComputeReduceChunk& compute) {
  if (compute.mode == by_sum) return std::nullopt;
  return compute.mode == by_minimum ? ChunkSums::Extreme::least : ChunkSums::Extreme::greatest;
}

// The CPU class takes its partial sums to be as long as its results.
void make_room(ComputeReduceChunk& compute) {
  if (compute.nchunk <= compute.maxchunk) return;
  const int rows = compute.maxchunk = compute.nchunk;
  Memory& memory = *compute.memory;
  const char* name = "reduce/chunk/gpu";
  if (compute.vector_flag != 0) {
    memory.grow(compute.vlocal, rows, name);
    compute.vector = memory.grow(compute.vglobal, rows, name);
  } else {
    memory.grow(compute.alocal, rows, compute.size_array_cols, name);
    compute.array = memory.grow(compute.aglobal, rows, compute.size_array_cols, name);
  }
}

}  // namespace tessera
