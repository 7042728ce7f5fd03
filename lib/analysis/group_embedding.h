#pragma once

#include "lib/analysis/group_interaction.h"
#include "lib/analysis/group_pairs.h"
#include "lib/manybody/eam.h"

namespace tessera {

// EAM between two groups, for compute group/group. The energy of a pair is its pair potential, and
// an equal share of each atom's embedding energy among that atom's neighbours. Its force is the one
// that acts in the run. It owns the splines in double, and finds the densities anew.
class GroupEmbedding {
 public:
  struct Embedded {
    double slope;  // of the embedding energy
    double energy_per_pair;
  };

  // The scale of two types is 1, or 0 if they are not this style's. Blocks.
  GroupEmbedding(System& system, const EamParameters& parameters);

  // Blocks, on all ranks together.
  GroupInteraction interaction(Neighborhood& neighborhood, const NeighborView& near,
                               GroupPairs::Groups groups);

 private:
  System& system_;
  EamParameters parameters_;
  CoefficientBuffer<Cubic<double>> radial_, embedding_;
  CoefficientBuffer<EamType> types_;
  CoefficientBuffer<EamTypePair> pairs_;
  Buffer<Embedded> embedded_;
  AnalysisSums sums_;
};

}  // namespace tessera
