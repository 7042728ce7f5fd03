// Kernels whose blocks are all resident at once, so that they can wait for each other. The host
// back end runs blocks one after another, so there such a grid is a single block.
#pragma once

#include "lib/runtime/kernel.h"

#ifdef TESSERA_CUDA
#include <cooperative_groups.h>
#endif

namespace tessera {

// launch_resident() fills the device, with at most `most_blocks`. No other stream may interrupt
// meanwhile, since some blocks would wait for others that have not run. After sync_grid() each
// thread sees what any has written, unless it reads through load().
#ifdef TESSERA_CUDA
template <class Kernel>
void launch_resident(Stream& stream, int most_blocks, Kernel kernel) {
  const int blocks =
      min(most_blocks, resident_blocks_of<Kernel> * stream.device().properties().multiprocessors);
  const int* interrupt_flag = stream.interrupt_flag();
  void* arguments[] = {&kernel, &interrupt_flag};
  check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(run_blocks<Kernel>), blocks,
                                    Kernel::block_size, arguments, 0, stream.backend().handle),
        "launch a kernel");
}

TESSERA_DEVICE void sync_grid(Thread /*thread*/) { cooperative_groups::this_grid().sync(); }
#else
template <class Kernel>
void launch_resident(Stream& stream, int /*most_blocks*/, const Kernel& kernel) {
  launch(stream, 1, kernel);
}

inline void sync_grid(Thread thread) { thread.sync_block(); }
#endif

}  // namespace tessera
