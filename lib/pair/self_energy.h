#pragma once

#include <vector>

#include "lib/force/force_term.h"

namespace tessera {

// Tallies the energy of each charge with itself, for damped Coulomb sums such as coul/dsf.
class SelfEnergy {
 public:
  explicit SelfEnergy(System& system)
      : system_(system), factors_(system.device, "pair coefficients") {}

  // `factors` multiply the squared charge, one for each type. Only atoms of the group count.
  void set(const std::vector<double>& factors, int group_bit);
  // Does nothing unless set() was called and an energy is asked for.
  void add(Stream& stream, const Outputs& outputs) const;

 private:
  System& system_;
  Buffer<double> factors_;
  int group_bit_ = 0;
};

}  // namespace tessera
