#pragma once

#include "lib/reaxff/bond_network.h"
#include "lib/runtime/kernel.h"

namespace tessera::reaxff {

// One thread's share of a site's bonds. Past the last site it has none, but takes part in sums.
struct Team {
  static constexpr int size = BondNetwork::team_size;

  int index;  // of the site
  int share;
  Site site{{}, -1, 0};

  TESSERA_DEVICE Team(Thread thread, const Site* sites, int count)
      : index(thread.global_index() / size), share(thread.index() % size) {
    if (index < count) site = load(sites + index);
  }

  TESSERA_DEVICE bool is_active() const { return site.element >= 0; }
  TESSERA_DEVICE bool leads() const { return is_active() && share == 0; }
  TESSERA_DEVICE static double sum(Thread thread, double value) {
    return warp_sum<size>(thread, value);
  }

  template <class Visit>
  TESSERA_DEVICE void for_each_bond(Visit visit) const {
#pragma unroll 1
    for (int k = share; k < site.bonds.count; k += size) visit(site.bonds.first + k);
  }
};

}  // namespace tessera::reaxff
