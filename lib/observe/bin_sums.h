#pragma once

#include <vector>

#include "lib/atoms/system.h"
#include "lib/observe/atom_value.h"

namespace tessera {

// Equal intervals of one number.
struct Intervals {
  int count = 1;
  double start = 0;
  double inverse_width = 0;
  // Whether a value out of range is left out, rather than put in the nearest interval.
  bool drops_below = false;
  bool drops_above = false;
};

// Numbers the bins by type, then by distance from a centre, then by each layer in turn.
struct Bins {
  struct Layer {
    int axis = 0;
    Intervals intervals;
  };

  int group = ~0;
  int other_group = ~0;  // an atom must be in both
  int types = 1;         // 1 to take all types together
  Intervals shells;
  Vec3d centre{};
  Vec3i radial_axes{};  // 1 for those along which the distance is taken
  bool nearest_image = false;
  Layer layers[3];
  bool fractional = false;  // the layers' coordinates

  int count() const {
    return types * shells.count * layers[0].intervals.count * layers[1].intervals.count *
           layers[2].intervals.count;
  }
};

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
