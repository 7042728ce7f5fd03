#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include "unittest/package/memory_shortage.h"

namespace tessera::test {

std::shared_ptr<void> cause_memory_shortage() {
  constexpr size_t kBytesLeft = size_t{32} << 20;
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  void* taken = nullptr;
  EXPECT_EQ(cudaMemGetInfo(&free_bytes, &total_bytes), cudaSuccess);
  EXPECT_EQ(cudaMalloc(&taken, free_bytes - kBytesLeft), cudaSuccess);
  return {taken, cudaFree};
}

}  // namespace tessera::test
