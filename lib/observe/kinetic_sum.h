#pragma once

#include "atoms/system.h"
#include "force/sums.h"

namespace tessera {

// The sum of m v v over a group.
class KineticSum {
 public:
  KineticSum(System& system, int group)
      : system_(system), group_(group), sum_(system.device, "tallies") {}

  void measure(Stream& stream);
  Copy report() const { return sum_.to_host(); }
  Tensor<double> reported() const { return sum_.host().total().virial; }

 private:
  System& system_;
  int group_;
  Mirrored<Account> sum_;
};

}  // namespace tessera
