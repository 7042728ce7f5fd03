// What the four kernels of ACE read, and what they hand to each other.
#pragma once

#include "lib/ace/model.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// A distance as a place in the splines.
template <class Real>
struct alignas(2 * sizeof(Real)) SplinePlace {
  unsigned first_cubic;
  Real fraction;
};

// AceModel on the device.
template <class Real>
struct AceTables {
  AceLayout layout;
  int zbl;
  const AceEmbedding* embeddings;
  const AcePower* powers;
  const BondSpline<Real>* bonds;
  const Cubic<Real>* cubics;
  const QuadSource* sources;
  const TermBatch<Real>* batches;
  const TermBatch<double>* spherical_batches;
  const int* extra_factors;
  const TermRun* runs;
  const int* first_run;

  TESSERA_DEVICE BondSpline<Real> bond(int element, int neighbor) const {
    return load(bonds + element * layout.elements + neighbor);
  }
  TESSERA_DEVICE SplinePlace<Real> place(const BondSpline<Real>& bond, Real r) const {
    const int interval = min(static_cast<int>(r * bond.per_step), bond.intervals - 1);
    return {static_cast<unsigned>(bond.first_row + interval) * layout.functions,
            r * bond.per_step - static_cast<Real>(interval)};
  }
};

// One projection of the atoms that share a lane.
template <class Real>
struct alignas(8) LaneAtoms {
  static constexpr int size = 8 / sizeof(Real);
  Real atom[size];
};

struct alignas(16) AceSite {
  static constexpr int no_element = -1;
  double core;  // the sum of the core repulsion
  int element;
  int neighbors;
};

struct alignas(8) AceNeighbor {
  int source, element;
};

template <class Real>
struct alignas(2 * sizeof(Real)) DensityPair {
  Real of[2];
};

// Under InnerCutoff::zbl, the slope of an atom's energy by the distance of its nearest neighbour.
template <class Real>
struct NearestPull {
  int neighbor;
  Real slope;
};

// The atoms that are being worked on. All indices count from the first of them.
template <class Real>
struct AceChunk {
  // A tile holds the projections of this many atoms of one element, an atom to a column.
  static constexpr int tile_size = warp_size * LaneAtoms<Real>::size;

  int first_atom, atoms;
  int room;  // for each atom's neighbours
  int tiles_per_element;

  AceSite* sites;
  Vec4<Real>* separations;  // the direction and the distance
  AceNeighbor* neighbors;
  int* columns_used;  // for each element
  int* atom_of_column;
  Real* projections;           // tiles x (projections + 1) x columns
  DensityPair<Real>* slopes;   // atoms x pairs of densities x projections
  DensityPair<double>* parts;  // atoms x pairs x shares: they add up to the densities
  Real* weights;               // atoms x projections: the slopes of an atom's energy
  NearestPull<Real>* pulls;

  TESSERA_DEVICE std::size_t first_neighbor(int atom) const {
    return static_cast<std::size_t>(atom) * room;
  }
  TESSERA_DEVICE Real* tile(const AceLayout& layout, int index) const {
    return projections + static_cast<std::size_t>(index) * (layout.projections() + 1) * tile_size;
  }
  TESSERA_DEVICE DensityPair<Real>* slopes_of(const AceLayout& layout, int atom, int pair) const {
    return slopes +
           static_cast<std::size_t>(atom * layout.density_pairs() + pair) * layout.projections();
  }
  TESSERA_DEVICE DensityPair<double>* parts_of(const AceLayout& layout, int atom, int pair) const {
    return parts + (atom * layout.density_pairs() + pair) * GradientProgram::shares;
  }
  TESSERA_DEVICE Real* weights_of(const AceLayout& layout, int atom) const {
    return weights + static_cast<std::size_t>(atom) * layout.projections();
  }
};

}  // namespace tessera
