// The kernel dialect, for .cu files. A kernel is a struct of views with a call operator:
//
//   for_each(stream, count, kernel)  calls  kernel(int index)  with no cooperation between calls.
//   launch(stream, blocks, kernel)   calls  kernel(Thread)  or  kernel(Thread, Shared&)  on
//                                    Kernel::block_size threads a block.
//
// All 32 lanes of a warp must take part in each shuffle, ballot and sync_warp.
#pragma once

#include "lib/runtime/vec.h"

#ifdef TESSERA_CUDA
#include "lib/runtime/cuda/dialect.h"
#else
#include "lib/runtime/host/dialect.h"
#endif

namespace tessera {

// Launches enough blocks for `threads` threads.
template <class Kernel>
void launch_threads(Stream& stream, std::int64_t threads, const Kernel& kernel) {
  launch(stream, static_cast<int>(divide_up<std::int64_t>(threads, Kernel::block_size)), kernel);
}

// A kernel that clears values. Unlike Stream::zero(), it does nothing during an interrupt.
template <class T>
struct Reset {
  T* values;

  TESSERA_DEVICE void operator()(int index) const { values[index] = {}; }
};

TESSERA_DEVICE unsigned lanes_below(int lane) { return (1U << lane) - 1U; }

// Reduces over aligned groups of `width` lanes; every lane of a group gets the result.
template <int width = warp_size, class T, class Combine>
TESSERA_DEVICE T warp_reduce(Thread thread, T value, Combine combine) {
#pragma unroll
  for (int step = width / 2; step > 0; step /= 2) {
    value = combine(value, thread.shuffle_xor(value, step));
  }
  return value;
}

template <int width = warp_size, class T>
TESSERA_DEVICE T warp_sum(Thread thread, T value) {
  return warp_reduce<width>(thread, value, [](T a, T b) { return a + b; });
}

template <int width = warp_size, class T>
TESSERA_DEVICE T warp_min(Thread thread, T value) {
  return warp_reduce<width>(thread, value, [](T a, T b) { return min(a, b); });
}

template <int width = warp_size, class T>
TESSERA_DEVICE T warp_max(Thread thread, T value) {
  return warp_reduce<width>(thread, value, [](T a, T b) { return max(a, b); });
}

TESSERA_DEVICE int warp_inclusive_sum(Thread thread, int value) {
#pragma unroll
  for (int step = 1; step < warp_size; step *= 2) {
    const int below = thread.shuffle(value, (thread.lane() - step) & (warp_size - 1));
    if (thread.lane() >= step) value += below;
  }
  return value;
}

// Takes `count` consecutive numbers from a shared counter, with one atomic for the warp.
TESSERA_DEVICE int claim(Thread thread, int* counter, int count) {
  const int end = warp_inclusive_sum(thread, count);
  int first = 0;
  if (thread.lane() == warp_size - 1 && end > 0) first = atomic_add(counter, end);
  return thread.shuffle(first, warp_size - 1) + end - count;
}

// Sums `count` values over the warp at about the cost of one: each exchange halves what a lane
// holds. A lane gets the sum of values[lane / (warp_size / count)].
template <int step = warp_size / 2, class T, int count>
TESSERA_DEVICE T warp_sum_each(Thread thread, const T (&values)[count]) {
  if constexpr (count == 1) {
    return warp_sum<2 * step>(thread, values[0]);
  } else {
    const bool upper = (thread.lane() & step) != 0;
    T kept[count / 2];
#pragma unroll
    for (int k = 0; k < count / 2; ++k) {
      const T& low = values[k];
      const T& high = values[k + count / 2];
      kept[k] = select(upper, high, low) + thread.shuffle_xor(select(upper, low, high), step);
    }
    return warp_sum_each<step / 2>(thread, kept);
  }
}

template <class T>
TESSERA_DEVICE void atomic_add(Vec3<T>* target, Vec3<T> value) {
  atomic_add(&target->x, value.x);
  atomic_add(&target->y, value.y);
  atomic_add(&target->z, value.z);
}

template <class T>
TESSERA_DEVICE void atomic_add(Tensor<T>* target, const Tensor<T>& value) {
  atomic_add(&target->xx, value.xx);
  atomic_add(&target->yy, value.yy);
  atomic_add(&target->zz, value.zz);
  atomic_add(&target->xy, value.xy);
  atomic_add(&target->xz, value.xz);
  atomic_add(&target->yz, value.yz);
}

template <class T>
TESSERA_DEVICE void atomic_add(Vec4<T>* target, Vec3<T> value) {
  if constexpr (has_vector_atomics && std::is_same_v<T, float>) {
    atomic_add_vector(target, value);
  } else {
    atomic_add(&target->xyz, value);
  }
}

}  // namespace tessera
