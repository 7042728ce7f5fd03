// Common neighbour analysis and centrosymmetry. One thread takes one atom.
#include "lib/analysis/analyses.h"
#include "lib/analysis/neighbors.h"

namespace tessera {
namespace {

// The bonds among an atom's neighbours are a matrix of bits, so a signature is a few bit counts.
struct ClassifyLattice {
  enum Lattice { unknown, fcc, hcp, bcc, icosahedral, other };
  // Beyond these LAMMPS warns. Neither is a lattice that it knows.
  static constexpr int most_neighbors = 16;
  static constexpr int most_common = 8;

  NeighborView near;
  int group;
  double cutoff_sq;
  double* values;
  int* crowding;

  // In decimal digits: the common neighbours, the bonds among them, and the most and the fewest
  // bonds of any one.
  static TESSERA_DEVICE int signature(const unsigned* bonded, int neighbor) {
    const unsigned common = bonded[neighbor];
    int ends = 0;
    int most = 0;
    int fewest = most_common;
    for (unsigned rest = common; rest != 0; rest &= ~(1U << highest_bit(rest))) {
      const int bonds = count_bits(bonded[highest_bit(rest)] & common);
      ends += bonds;
      most = max(most, bonds);
      fewest = min(fewest, bonds);
    }
    return ends / 2 > 9 ? 0 : ((count_bits(common) * 10 + ends / 2) * 10 + most) * 10 + fewest;
  }

  TESSERA_DEVICE Lattice lattice_of(const Vec3d* offsets, int count) const {
    unsigned bonded[most_neighbors] = {};
    for (int a = 0; a < count; ++a) {
      for (int b = 0; b < a; ++b) {
        if (distance_sq_of(offsets[a] - offsets[b]) >= cutoff_sq) continue;
        bonded[a] |= 1U << b;
        bonded[b] |= 1U << a;
      }
    }
    int signatures[most_neighbors];
    for (int k = 0; k < count; ++k) {
      signatures[k] = signature(bonded, k);
      if (count_bits(bonded[k]) > most_common) atomic_add(crowding + 1, 1);
    }
    const auto having = [&](int wanted) {
      int found = 0;
      for (int k = 0; k < count; ++k) found += signatures[k] == wanted ? 1 : 0;
      return found;
    };
    if (count == 14) return having(4422) == 6 && having(6622) == 8 ? bcc : other;
    if (having(4211) == 12) return fcc;
    if (having(4211) == 6 && having(4220) == 6) return hcp;
    return having(5522) == 12 ? icosahedral : other;
  }

  TESSERA_DEVICE void operator()(int atom) const {
    Vec3d offsets[most_neighbors];
    int count = 0;
    for_each_neighbor(near, atom, [&](const NearAtom& neighbor) {
      if (neighbor.distance_sq >= cutoff_sq) return;
      if (count < most_neighbors) offsets[count] = neighbor.offset;
      ++count;
    });
    if (count > most_neighbors) atomic_add(crowding, 1);
    Lattice lattice = unknown;
    if ((near.atoms.groups[atom] & group) != 0)
      lattice = count == 12 || count == 14 ? lattice_of(offsets, count) : other;
    values[near.atoms.host_index[atom]] = lattice;
  }
};

// Kelchner, Plimpton and Hamilton (1998): the sum over the pairs that are most nearly opposite.
struct MeasureCentrosymmetry {
  NeighborView near;
  int group;
  double cutoff_sq;
  int neighbors;
  double* values;

  TESSERA_DEVICE double of_atom(int atom) const {
    Smallest<Vec3d, most_nearest_neighbors> nearest(neighbors);
    find_nearest(near, atom, cutoff_sq, nearest);
    if (nearest.count < neighbors) return 0;
    Smallest<bool, most_nearest_neighbors / 2> opposite(neighbors / 2);
    for (int a = 0; a < neighbors; ++a) {
      for (int b = 0; b < a; ++b)
        opposite.offer(norm_sq(nearest.entries[a] + nearest.entries[b]), true);
    }
    double sum = 0;
    for (int k = 0; k < opposite.count; ++k) sum += opposite.keys[k];
    return sum;
  }

  TESSERA_DEVICE void operator()(int atom) const {
    values[near.atoms.host_index[atom]] =
        (near.atoms.groups[atom] & group) != 0 ? of_atom(atom) : 0;
  }
};

}  // namespace

Crowding classify_lattices(const AtomAnalysis& analysis) {
  Stream& stream = analysis.neighborhood.system().stream;
  Buffer<int>& crowding = analysis.neighborhood.counters;
  crowding.upload(stream, {0, 0});
  for_each(stream, analysis.near.atoms.count,
           ClassifyLattice{analysis.near, analysis.group, analysis.cutoff_sq, analysis.values,
                           crowding.data()});
  const std::vector<int> counts = crowding.download(stream, 2);
  return {counts[0], counts[1]};
}

void measure_centrosymmetry(const AtomAnalysis& analysis, int neighbors) {
  for_each(analysis.neighborhood.system().stream, analysis.near.atoms.count,
           MeasureCentrosymmetry{analysis.near, analysis.group, analysis.cutoff_sq, neighbors,
                                 analysis.values});
}

}  // namespace tessera
