#pragma once

#include <vector>

#include "lib/analysis/neighborhood.h"
#include "lib/bonded/topology.h"

namespace tessera {

// Two atoms, by host index, whose bond may be made or broken.
struct alignas(16) ReactivePair {
  int first, second;
  double distance_sq;
};

// Finds the candidates of fix bond/create and bond/break, on one rank. Each pair comes once, in no
// fixed order. The searches block.
class ReactivePairs {
 public:
  enum class Molecules { any, different, same };
  struct Reactants {
    int group_bit;
    int first_type, second_type;  // from 0
    Molecules molecules;
  };

  explicit ReactivePairs(System& system)
      : system_(system), count_(system.device, "analysis", 1), found_(system.device, "analysis") {}

  std::vector<ReactivePair> closer_than(double cutoff_sq, const NeighborView& near,
                                        const Reactants& reactants);
  std::vector<ReactivePair> longer_than(double cutoff_sq, Topology& bonds, int group_bit);

 private:
  template <class Search>
  std::vector<ReactivePair> collect(int threads, Search search);

  System& system_;
  Buffer<int> count_;
  Buffer<ReactivePair> found_;
};

}  // namespace tessera
