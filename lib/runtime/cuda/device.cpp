#include "lib/runtime/device.h"

#include "lib/runtime/cuda/backend.h"
#include "lib/runtime/intrinsics.h"

namespace tessera {

struct Device::Backend {};

std::vector<DeviceIdentity> Device::visible() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) {
    throw Error(std::string("no usable CUDA device (") + cudaGetErrorString(status) +
                "). Check nvidia-smi and CUDA_VISIBLE_DEVICES, or run without the gpu suffix");
  }
  std::vector<DeviceIdentity> identities;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "query the GPU");
    identities.push_back(bit_cast<DeviceIdentity>(properties.uuid));
  }
  return identities;
}

Device::Device(int index) : index_(index) {
  activate();
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "query the GPU");
  properties_ = {properties.name, properties.multiProcessorCount,
                 properties.maxThreadsPerMultiProcessor, properties.totalGlobalMem};
}

Device::~Device() = default;

void Device::activate() const { check(cudaSetDevice(index_), "open the GPU"); }

void* Device::try_allocate(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status, "allocate device memory");
  return memory;
}

void Device::free(void* memory) noexcept { cudaFree(memory); }

void* Device::allocate_pinned(std::size_t bytes) {
  count_blocking_call();
  ++generation_;
  void* memory = nullptr;
  const cudaError_t status = cudaMallocHost(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw Error("out of pinned host memory: " + std::to_string(bytes) +
                " more bytes are needed. Give the job more memory, or use more nodes");
  }
  check(status, "allocate pinned host memory");
  return memory;
}

void Device::release_pinned(void* memory) noexcept { cudaFreeHost(memory); }

}  // namespace tessera
