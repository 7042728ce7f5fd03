#pragma once

#include <initializer_list>

#include "atoms/system.h"
#include "force/sums.h"

namespace tessera {

// Consecutive accounts.
struct Accounts {
  const Account* first;
  int count;
};

// Totals accounts over all ranks, for a kernel that needs a global sum.
class RankSums {
 public:
  static constexpr int capacity = 3;

  explicit RankSums(System& system) : system_(system), sums_(system.device) {}

  // totals[k] becomes the sum of parts[k], which it may overlap. Blocks. Only for several ranks.
  void total(Stream& stream, std::initializer_list<Accounts> parts, Account* totals);

  // The same in place, which on one rank is nothing to do.
  void total(Stream& stream, Account* account) {
    if (system_.ranks.several()) total(stream, {{account, 1}}, account);
  }

 private:
  System& system_;
  PinnedBuffer<Sums<double>> sums_;
};

}  // namespace tessera
