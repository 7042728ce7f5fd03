// The kernel dialect on CUDA. Include runtime/kernel.h instead.
#pragma once

#include <algorithm>

#include "lib/runtime/cuda/backend.h"
#include "lib/runtime/intrinsics.h"
#include "lib/runtime/kernel_traits.h"

namespace tessera {

// A kernel's handle on its thread: its indices, and the warp's and block's collective operations.
class Thread {
 public:
  TESSERA_DEVICE int index() const { return static_cast<int>(threadIdx.x); }
  TESSERA_DEVICE int block() const { return static_cast<int>(blockIdx.x); }
  TESSERA_DEVICE int blocks() const { return static_cast<int>(gridDim.x); }
  TESSERA_DEVICE int global_index() const {
    return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  }
  TESSERA_DEVICE int lane() const { return static_cast<int>(threadIdx.x % warp_size); }
  TESSERA_DEVICE int warp() const { return static_cast<int>(threadIdx.x / warp_size); }

  TESSERA_DEVICE void sync_warp() const { __syncwarp(); }
  TESSERA_DEVICE void sync_block() const { __syncthreads(); }
  TESSERA_DEVICE unsigned ballot(bool vote) const { return __ballot_sync(all_lanes, vote); }

  template <class T>
  TESSERA_DEVICE T shuffle(const T& value, int from_lane) const {
    return each_word(value, [=](unsigned word) { return __shfl_sync(all_lanes, word, from_lane); });
  }

  template <class T>
  TESSERA_DEVICE T shuffle_xor(const T& value, int lane_mask) const {
    return each_word(value,
                     [=](unsigned word) { return __shfl_xor_sync(all_lanes, word, lane_mask); });
  }

 private:
  static constexpr unsigned all_lanes = 0xffffffffU;

  template <class T, class Map>
  static TESSERA_DEVICE T each_word(const T& value, Map map) {
    auto words = bit_cast<Words<unsigned, sizeof(T) / 4>>(value);
#pragma unroll
    for (unsigned& word : words.word) word = map(word);
    return bit_cast<T>(words);
  }
};

// Reads data that no thread of this kernel writes, in the widest accesses that its type allows.
template <class T>
TESSERA_DEVICE T load(const T* address) {
  using Word = std::conditional_t<alignof(T) >= 16, uint4,
                                  std::conditional_t<alignof(T) >= 8, uint2, unsigned>>;
  constexpr int count = sizeof(T) / sizeof(Word);
  Words<Word, count> words;
#pragma unroll
  for (int k = 0; k < count; ++k) words.word[k] = __ldg(reinterpret_cast<const Word*>(address) + k);
  return bit_cast<T>(words);
}

template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
TESSERA_DEVICE T atomic_add(T* target, T value) {
  return atomicAdd(target, value);
}
TESSERA_DEVICE int atomic_max(int* target, int value) { return atomicMax(target, value); }
TESSERA_DEVICE int atomic_compare_exchange(int* target, int expected, int value) {
  return atomicCAS(target, expected, value);
}
TESSERA_DEVICE unsigned atomic_or(unsigned* target, unsigned bits) {
  return atomicOr(target, bits);
}

#if __CUDA_ARCH__ >= 900
inline constexpr bool has_vector_atomics = true;
TESSERA_DEVICE void atomic_add_vector(Vec4<float>* target, Vec3f value) {
  atomicAdd(reinterpret_cast<float4*>(target), make_float4(value.x, value.y, value.z, 0));
}
#else
inline constexpr bool has_vector_atomics = false;
#endif

// ptxas drops a bound that a multiprocessor cannot hold, and with it the cap on registers.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ >= 890
inline constexpr int max_resident_blocks = 24;
#else
inline constexpr int max_resident_blocks = 16;
#endif

template <class Kernel>
__global__ void __launch_bounds__(Kernel::block_size,
                                  std::min(resident_blocks_of<Kernel>, max_resident_blocks))
    run_blocks(const __grid_constant__ Kernel kernel, const int* interrupt_flag) {
  if (*interrupt_flag != 0) return;
  if constexpr (uses_shared_memory<Kernel>) {
    __shared__ typename Kernel::Shared shared;
    kernel(Thread{}, shared);
  } else {
    kernel(Thread{});
  }
}

inline constexpr int for_each_block_size = 128;

template <class Kernel>
__global__ void __launch_bounds__(for_each_block_size)
    run_each(const __grid_constant__ Kernel kernel, int count, const int* interrupt_flag) {
  const int index = Thread{}.global_index();
  if (index < count && *interrupt_flag == 0) kernel(index);
}

template <class Kernel>
void launch(Stream& stream, int blocks, const Kernel& kernel) {
  if (blocks == 0) return;
  run_blocks<<<blocks, Kernel::block_size, 0, stream.backend().handle>>>(kernel,
                                                                         stream.interrupt_flag());
  check(cudaGetLastError(), "launch a kernel");
}

template <class Kernel>
void for_each(Stream& stream, int count, const Kernel& kernel) {
  if (count == 0) return;
  run_each<<<divide_up(count, for_each_block_size), for_each_block_size, 0,
             stream.backend().handle>>>(kernel, count, stream.interrupt_flag());
  check(cudaGetLastError(), "launch a kernel");
}

}  // namespace tessera
