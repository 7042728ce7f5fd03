#pragma once

#include <vector>

#include "lib/atoms/system.h"
#include "lib/observe/atom_value.h"
#include "lib/observe/bins.h"

namespace tessera {

// Sums per-atom values over this rank's atoms in each bin, for fix ave/chunk between resident
// steps.
class BinSums {
 public:
  explicit BinSums(System& system);

  // For each value in turn, its sum in every bin. Blocks.
  std::vector<double> measure(const Bins& bins, const std::vector<AtomValue>& values);

 private:
  System& system_;
  Buffer<int> bin_of_atom_;
  Buffer<double> sums_;
  PinnedBuffer<double> host_sums_;
};

}  // namespace tessera
