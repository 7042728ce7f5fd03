#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "lib/runtime/error.h"
#include "lib/runtime/stream.h"

namespace tessera {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw Error(std::string("CUDA failed to ") + action + ": " + cudaGetErrorString(status));
}

struct Stream::Backend {
  cudaStream_t handle = nullptr;
};

}  // namespace tessera
