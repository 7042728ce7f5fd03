#pragma once

#include <tuple>

#include "lib/atoms/particles.h"
#include "lib/atoms/system.h"
#include "lib/force/sums.h"

namespace tessera {

// The atoms whose translation counts towards a temperature, and those whose rotation does.
struct KineticGroups {
  int moving;
  int turning;
  Particles particles = Particles::points;  // of those that turn

  bool operator<(const KineticGroups& b) const {
    return std::tie(moving, turning, particles) < std::tie(b.moving, b.turning, b.particles);
  }
};

// Adds the rotational counterpart of m v v to sums[0] for the turning atoms that are also in
// `inner_group`, and to sums[1] for the others. The energies count ellipsoids if none are moving,
// and the rotational freedoms of spheres over the dimension.
void add_rotational_sums(Stream& stream, const System& system, KineticGroups groups,
                         int inner_group, Accumulator* sums);

// This rank's sum of m v v and of its rotational counterpart, for a temperature compute without a
// bias. The stepper owns one for each choice of groups.
class KineticSum {
 public:
  KineticSum(System& system, KineticGroups groups)
      : system_(system), groups_(groups), sum_(system.device, "tallies") {}

  void measure(Stream& stream);
  Copy report() const { return sum_.to_host(); }
  Tensor<double> reported() const { return sum_.host().total().virial; }

 private:
  System& system_;
  KineticGroups groups_;
  Mirrored<Accumulator> sum_;
};

}  // namespace tessera
