// Radial distributions and coordination numbers. One thread takes one atom.
#include "lib/analysis/analyses.h"
#include "lib/analysis/neighbors.h"

namespace tessera {
namespace {

const TypeRange* upload(Neighborhood& neighborhood, const std::vector<TypeRange>& types) {
  neighborhood.integers.upload(neighborhood.system().stream, &types.data()->first,
                               2 * types.size());
  return reinterpret_cast<const TypeRange*>(neighborhood.integers.data());
}

// All pairs fall into a few hundred shells, so a block counts in shared memory as far as it fits.
struct CountPairs {
  static constexpr int block_size = 128;
  static constexpr int shared_shells = 4096;
  struct Shared {
    int counts[shared_shells];
  };

  NeighborView near;
  int group;
  const TypeRange* types;
  int histograms, shells;
  double shells_per_length;
  double* counts;

  TESSERA_DEVICE void count_around(int atom, Shared& shared) const {
    const int type = near.atoms.type[atom];
    for_each_neighbor(near, atom, [&](const NearAtom& other) {
      const auto shell = static_cast<int>(std::sqrt(other.distance_sq) * shells_per_length);
      if (shell >= shells || (near.atoms.groups[other.source] & group) == 0) return;
      const int other_type = near.atoms.type[other.source];
      for (int k = 0; k < histograms; ++k) {
        if (!types[2 * k].has(type) || !types[2 * k + 1].has(other_type)) continue;
        const int place = k * shells + shell;
        if (place < shared_shells) {
          atomic_add(shared.counts + place, 1);
        } else {
          atomic_add(counts + place, 1.0);
        }
      }
    });
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    const int used = min(histograms * shells, +shared_shells);
    for (int place = thread.index(); place < used; place += block_size) shared.counts[place] = 0;
    thread.sync_block();
    const int atom = thread.global_index();
    if (atom < near.atoms.count && (near.atoms.groups[atom] & group) != 0)
      count_around(atom, shared);
    thread.sync_block();
    for (int place = thread.index(); place < used; place += block_size) {
      if (shared.counts[place] != 0) atomic_add(counts + place, 1.0 * shared.counts[place]);
    }
  }
};

struct CountNeighbors {
  NeighborView near;
  int group, neighbor_group;
  double cutoff_sq;
  const TypeRange* types;
  int columns;
  double* values;

  TESSERA_DEVICE void operator()(int atom) const {
    double* row = values + std::int64_t{near.atoms.host_index[atom]} * columns;
    for (int column = 0; column < columns; ++column) {
      int count = 0;
      if ((near.atoms.groups[atom] & group) != 0) {
        for_each_neighbor(near, atom, [&](const NearAtom& other) {
          const bool counts = other.distance_sq < cutoff_sq &&
                              (near.atoms.groups[other.source] & neighbor_group) != 0 &&
                              types[column].has(near.atoms.type[other.source]);
          count += counts ? 1 : 0;
        });
      }
      row[column] = count;
    }
  }
};

}  // namespace

std::vector<double> count_pairs(Neighborhood& neighborhood, const NeighborView& near, int group,
                                const std::vector<TypeRange>& types, int shells,
                                double shells_per_length) {
  Stream& stream = neighborhood.system().stream;
  const int histograms = static_cast<int>(types.size()) / 2;
  const std::size_t size = std::size_t{1} * histograms * shells;
  Buffer<double>& counts = neighborhood.numbers;
  counts.reserve(size);
  counts.zero(stream, size);
  launch_threads(stream, near.atoms.count,
                 CountPairs{near, group, upload(neighborhood, types), histograms, shells,
                            shells_per_length, counts.data()});
  return counts.download(stream, size);
}

void count_neighbors(const AtomAnalysis& analysis, int neighbor_group,
                     const std::vector<TypeRange>& types) {
  for_each(analysis.neighborhood.system().stream, analysis.near.atoms.count,
           CountNeighbors{analysis.near, analysis.group, neighbor_group, analysis.cutoff_sq,
                          upload(analysis.neighborhood, types), static_cast<int>(types.size()),
                          analysis.values});
}

}  // namespace tessera
