#pragma once

#include "lib/atoms/system.h"
#include "lib/force/sums.h"

namespace tessera {

// What compute group/group gives: the energy between two groups, and the force on the first.
struct GroupInteraction {
  double energy;
  Vec3d force;

  TESSERA_HOST_DEVICE void operator+=(const GroupInteraction& other) {
    energy += other.energy;
    force += other.force;
  }
  TESSERA_HOST_DEVICE GroupInteraction operator*(double factor) const {
    return {energy * factor, force * factor};
  }
};

// Totals what kernels add with add_sums(), over all ranks.
class AnalysisSums {
 public:
  explicit AnalysisSums(System& system) : system_(system), sums_(system.device, "analysis", 1) {}

  Accumulator* cleared() {
    sums_.zero(system_.stream, 1);
    return sums_.data();
  }
  // Blocks, on all ranks together.
  Sums<double> total() {
    Sums<double> sums = sums_.download(system_.stream, 1)[0].total();
    system_.ranks.sum(&sums.energy, sizeof(sums) / sizeof(double));
    return sums;
  }

  // A force travels in the place of the virial's diagonal.
  static TESSERA_HOST_DEVICE Sums<double> of(const GroupInteraction& part) {
    return {part.energy, 0, {part.force.x, part.force.y, part.force.z, 0, 0, 0}};
  }
  GroupInteraction total_interaction() {
    const Sums<double> sums = total();
    return {sums.energy, {sums.virial.xx, sums.virial.yy, sums.virial.zz}};
  }

 private:
  System& system_;
  Buffer<Accumulator> sums_;
};

}  // namespace tessera
