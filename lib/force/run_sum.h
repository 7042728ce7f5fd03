#pragma once

#include "lib/runtime/kernel.h"

namespace tessera {

// Gives the first lane of each run of equal keys the run's sum, and returns true in that lane.
template <class T>
TESSERA_DEVICE bool sum_over_run(Thread thread, int key, T& sum) {
  const int lane = thread.lane();
  const bool leads = thread.shuffle(key, (lane - 1) & (warp_size - 1)) != key || lane == 0;
  const unsigned later_leaders = (thread.ballot(leads) >> 1 | 1U << (warp_size - 1)) >> lane;
  const int followers = count_bits(~later_leaders & (later_leaders - 1));
#pragma unroll
  for (int step = 1; step < warp_size; step *= 2) {
    const T other = thread.shuffle(sum, (lane + step) & (warp_size - 1));
    if (step <= followers) sum += other;
  }
  return leads;
}

}  // namespace tessera
