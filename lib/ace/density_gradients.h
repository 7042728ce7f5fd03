#pragma once

#include "lib/ace/views.h"

namespace tessera {

// A warp runs one share of the GradientProgram on one tile. Its lanes hold different atoms and go
// through the same terms, so each factor is one coalesced load, and nothing is summed across lanes.
//
// The densities need no pass of their own: by Euler's theorem, the monomials of rank k add up to
// the sum of each projection times their derivative by it, over k.
template <class Real>
struct DensityGradients {
  static constexpr int warps = 16;
  static constexpr int block_size = warps * warp_size;
  static constexpr int resident_blocks = 2;
  static constexpr int blocks_per_tile = GradientProgram::shares / warps;
  static constexpr int tile_size = AceChunk<Real>::tile_size;
  using Atoms = LaneAtoms<Real>;
  static constexpr int batch_size = TermBatch<Real>::size;

  // For each of a lane's atoms.
  template <class T>
  struct Pairs {
    DensityPair<T> atom[Atoms::size];
  };

  AceTables<Real> tables;
  AceChunk<Real> chunk;
  // As a variable, this makes an address one multiply-add. nvcc takes four steps for a constant.
  unsigned row_bytes = warp_size * sizeof(Atoms);

  TESSERA_DEVICE Atoms factor(const Atoms* column, unsigned projection) const {
    const char* row = reinterpret_cast<const char*>(column) + std::size_t{projection} * row_bytes;
    return load(reinterpret_cast<const Atoms*>(row));
  }

  // The plain runs of up to rank 3 are the bulk of most potentials.
  template <bool is_bulk, class T>
  TESSERA_DEVICE Pairs<double> sum_run(const TermBatch<T>* batches, const TermRun& run,
                                       const Atoms* column) const {
    [[maybe_unused]] const int* extra = tables.extra_factors + run.first_extra;
    Pairs<T> sums{};
#pragma unroll(is_bulk ? 4 : 1)
    for (int index = 0; index < run.count; ++index) {
      const TermBatch<T> batch = load(batches + run.first + index);
      const Atoms first = factor(column, batch.common);
      Atoms own[batch_size];
#pragma unroll
      for (int k = 0; k < batch_size; ++k) own[k] = factor(column, batch.own[k]);
      T common[Atoms::size];
#pragma unroll
      for (int a = 0; a < Atoms::size; ++a) common[a] = first.atom[a];
      if constexpr (!is_bulk) {
#pragma unroll 1
        for (int left = run.rank - 3; left > 0; --left) {
          const Atoms more = factor(column, load(extra++));
#pragma unroll
          for (int a = 0; a < Atoms::size; ++a) common[a] *= more.atom[a];
        }
      }
#pragma unroll
      for (int a = 0; a < Atoms::size; ++a) {
#pragma unroll
        for (int p = 0; p < 2; ++p) {
          T sum = batch.coefficients[0][p] * own[0].atom[a];
#pragma unroll
          for (int k = 1; k < batch_size; ++k) sum += batch.coefficients[k][p] * own[k].atom[a];
          sums.atom[a].of[p] += sum * common[a];
        }
      }
    }
    Pairs<double> wide;
#pragma unroll
    for (int a = 0; a < Atoms::size; ++a) wide.atom[a] = {{sums.atom[a].of[0], sums.atom[a].of[1]}};
    return wide;
  }

  TESSERA_DEVICE Pairs<double> sum_run(const TermRun& run, const Atoms* column) const {
    if (run.spherical) return sum_run<false>(tables.spherical_batches, run, column);
    if (run.rank > 3) return sum_run<false>(tables.batches, run, column);
    return sum_run<true>(tables.batches, run, column);
  }

  // `atoms` are those of the lane's columns, or negative where a column is vacant.
  TESSERA_DEVICE void run_share(int element, int pair, int share, const Atoms* column,
                                const int (&atoms)[Atoms::size]) const {
    const AceLayout& layout = tables.layout;
    const int* bounds = tables.first_run +
                        (element * layout.density_pairs() + pair) * GradientProgram::shares + share;
    Pairs<double> slopes{};
    Pairs<double> parts{};
    const int end = load(bounds + 1);
#pragma unroll 1
    for (int index = load(bounds); index < end; ++index) {
      const TermRun run = load(tables.runs + index);
      const Pairs<double> sums = sum_run(run, column);
      const Atoms projection = factor(column, run.projection);
      const double per_rank = reciprocal(static_cast<double>(run.rank));
#pragma unroll
      for (int a = 0; a < Atoms::size; ++a) {
        DensityPair<double>& slope = slopes.atom[a];
#pragma unroll
        for (int p = 0; p < 2; ++p) {
          slope.of[p] += sums.atom[a].of[p];
          parts.atom[a].of[p] += sums.atom[a].of[p] * (projection.atom[a] * per_rank);
        }
        if (!run.last) continue;
        if (atoms[a] >= 0) {
          chunk.slopes_of(layout, atoms[a], pair)[run.projection] = {
              {static_cast<Real>(slope.of[0]), static_cast<Real>(slope.of[1])}};
        }
        slope = {};
      }
    }
#pragma unroll
    for (int a = 0; a < Atoms::size; ++a) {
      if (atoms[a] >= 0) chunk.parts_of(layout, atoms[a], pair)[share] = parts.atom[a];
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    int tile = thread.block() / blocks_per_tile;
    int element = 0;
    int used = load(chunk.columns_used);
    while (tile * tile_size >= used) {
      tile -= divide_up(used, tile_size);
      if (++element == tables.layout.elements) return;
      used = load(chunk.columns_used + element);
    }
    const int first_tile = element * chunk.tiles_per_element;
    int atoms[Atoms::size];
#pragma unroll
    for (int a = 0; a < Atoms::size; ++a) {
      const int column = tile * tile_size + thread.lane() * Atoms::size + a;
      atoms[a] = column < used ? load(chunk.atom_of_column + first_tile * tile_size + column) : -1;
    }
    const auto* values =
        reinterpret_cast<const Atoms*>(chunk.tile(tables.layout, first_tile + tile));
    const int share = thread.block() % blocks_per_tile * warps + thread.warp();
#pragma unroll 1
    for (int pair = 0; pair < tables.layout.density_pairs(); ++pair)
      run_share(element, pair, share, values + thread.lane(), atoms);
  }
};

}  // namespace tessera
