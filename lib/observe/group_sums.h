// The sums behind LAMMPS's group functions, such as xcm() and bound(), over the atoms of all ranks.
// All ranks make the same calls, which block. Each waits for the device once, for all of its sums.
#pragma once

#include <vector>

#include "lib/atoms/shape.h"
#include "lib/observe/sampler.h"

namespace tessera {

// The atoms of a group that are in a region.
struct GroupPart {
  int group;
  Shape region;
};

struct GroupSum {
  // What each gives as `first` and as `second`. Positions are unwrapped, and r is from the centre.
  enum class Kind {
    amounts,  // count, mass and charge; nothing
    moment,   // m r; m as x
    motion,   // m v; m as x, m v v as y
    force,    // f; nothing
    spread,   // m r r: its xx, yy and zz; its xy, yz and xz
    turning,  // r x m v; r x f
  };

  Kind kind;
  GroupPart part;
  Vec3d centre;
};

std::vector<Sampler::Vectors> sum_over_groups(Sampler& sampler, Communicator& ranks,
                                              const std::vector<GroupSum>& sums);

// The lowest coordinates as `first`, and the highest as `second`. Without atoms they are infinite.
std::vector<Sampler::Vectors> bounds_of_groups(Sampler& sampler, Communicator& ranks,
                                               const std::vector<GroupPart>& parts);

}  // namespace tessera
