// The analyses that look at neighbours. Each takes the result of Neighborhood::search(), and counts
// the pairs that are closer than its own cutoff. Per-atom results go to `values`, on the device,
// with a row for each owned atom in host order, and are zero outside `group`.
#pragma once

#include "lib/analysis/neighborhood.h"

namespace tessera {

// Of types that count from 0, both ends included.
struct TypeRange {
  int first, last;

  TESSERA_HOST_DEVICE bool has(int type) const { return first <= type && type <= last; }
};

struct AtomAnalysis {
  Neighborhood& neighborhood;
  NeighborView near;
  int group;
  double cutoff_sq;
  double* values;
};

// For compute rdf: this rank's count of the ordered pairs of the group in each shell. Each
// histogram has two entries of `types`, for the central atom and for its neighbour.
std::vector<double> count_pairs(Neighborhood& neighborhood, const NeighborView& near, int group,
                                const std::vector<TypeRange>& types, int shells,
                                double shells_per_length);

// A column for each range of types.
void count_neighbors(const AtomAnalysis& analysis, int neighbor_group,
                     const std::vector<TypeRange>& types);

// Common neighbour analysis, with LAMMPS's numbers for the lattices. Returns how often it met more
// than LAMMPS has room for, on this rank.
struct Crowding {
  int of_neighbors, of_common_neighbors;
};
Crowding classify_lattices(const AtomAnalysis& analysis);

// The most neighbours that the next two can choose by distance.
inline constexpr int most_nearest_neighbors = 32;

void measure_centrosymmetry(const AtomAnalysis& analysis, int neighbors);

// Steinhardt's bond order parameters, in the columns of compute orientorder/atom.
struct BondOrderSettings {
  static constexpr int highest_degree = 24;

  std::vector<int> degrees;
  int neighbors;  // 0 for all inside the cutoff
  bool has_third_order, has_normalized_third_order;
  int with_components;  // an index into `degrees`, or -1
  // For each degree l, each m1 from -l to 0, and each m2 from 0 to -m1 / 2: Wigner's 3j symbol,
  // times the number of equal terms that it stands for.
  std::vector<double> wigner_weights;
  int columns;
};
void measure_bond_order(const AtomAnalysis& analysis, const BondOrderSettings& settings);

// Gives each atom the lowest ID in its cluster. All ranks call it.
void label_clusters(const AtomAnalysis& analysis);

}  // namespace tessera
