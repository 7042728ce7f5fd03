// The loop and the grid that the kernels of bonded terms share.
#pragma once

#include "lib/atoms/system.h"
#include "lib/force/add_sums.h"

namespace tessera {

inline constexpr int bonded_block_size = 128;

// Beside the pair kernels, a few blocks loop over all groups.
inline int blocks_for_groups(const System& system, const Stream& stream, int groups) {
  const int blocks = divide_up(groups, bonded_block_size);
  const bool beside_pairs = &stream != &system.stream;
  return beside_pairs ? min(blocks, tuning::bonded_blocks(system.device.properties())) : blocks;
}

// Has the kernel compute() each group, which returns its sums.
template <bool tallies, class Kernel>
TESSERA_DEVICE void compute_groups(Thread thread, const Kernel& kernel, unsigned groups) {
#pragma unroll 1
  for (unsigned first = thread.block() * bonded_block_size; first < groups;
       first += thread.blocks() * bonded_block_size) {
    const unsigned index = first + thread.index();
    decltype(kernel.compute(0)) sums{};
    if (index < groups) sums = kernel.compute(static_cast<int>(index));
    if constexpr (tallies) add_sums(thread, kernel.outputs.accumulator, sums);
  }
}

}  // namespace tessera
