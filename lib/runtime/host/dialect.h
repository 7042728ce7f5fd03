// The kernel dialect on the host. Include runtime/kernel.h instead.
#pragma once

#include <cstring>
#include <utility>

#include "lib/runtime/host/backend.h"
#include "lib/runtime/intrinsics.h"
#include "lib/runtime/kernel_traits.h"

namespace tessera {

// The host's version of the Thread in cuda/dialect.h. Collective operations go to the BlockRunner.
class Thread {
 public:
  struct Block {
    BlockRunner& runner;
    int index, count, size;
  };

  Thread(const Block& block, int index) : block_(&block), index_(index) {}

  int index() const { return index_; }
  int block() const { return block_->index; }
  int blocks() const { return block_->count; }
  int global_index() const { return block_->index * block_->size + index_; }
  int lane() const { return index_ % warp_size; }
  int warp() const { return index_ / warp_size; }

  void sync_warp() const { block_->runner.sync_warp(index_); }
  void sync_block() const { block_->runner.sync_block(index_); }

  unsigned ballot(bool vote) const {
    const auto& votes = block_->runner.exchange(index_, &vote, sizeof(vote));
    unsigned bits = 0;
    for (int k = 0; k < warp_size; ++k) bits |= std::to_integer<unsigned>(votes[k][0]) << k;
    return bits;
  }

  template <class T>
  T shuffle(const T& value, int from_lane) const {
    static_assert(sizeof(T) % 4 == 0 && sizeof(T) <= BlockRunner::max_exchange_bytes);
    const auto& posted = block_->runner.exchange(index_, &value, sizeof(T));
    T result;
    std::memcpy(&result, posted[from_lane & (warp_size - 1)].data(), sizeof(T));
    return result;
  }

  template <class T>
  T shuffle_xor(const T& value, int lane_mask) const {
    return shuffle(value, lane() ^ lane_mask);
  }

 private:
  const Block* block_;
  int index_;
};

template <class T>
T load(const T* address) {
  return *address;
}

template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
T atomic_add(T* target, T value) {
  return std::exchange(*target, *target + value);
}
inline int atomic_max(int* target, int value) {
  return std::exchange(*target, max(*target, value));
}
inline int atomic_compare_exchange(int* target, int expected, int value) {
  return std::exchange(*target, *target == expected ? value : *target);
}
inline unsigned atomic_or(unsigned* target, unsigned bits) {
  return std::exchange(*target, *target | bits);
}

inline constexpr bool has_vector_atomics = false;

template <class Kernel>
void run_block(const Kernel& kernel, const Thread::Block& block) {
  if constexpr (uses_shared_memory<Kernel>) {
    typename Kernel::Shared shared;
    std::memset(&shared, poison_byte, sizeof(shared));
    block.runner.run(block.size, [&](int index) { kernel(Thread(block, index), shared); });
  } else {
    block.runner.run(block.size, [&](int index) { kernel(Thread(block, index)); });
  }
}

// Blocks and items run last to first, so that code which counts on their order fails.
template <class Kernel>
void launch(Stream& stream, int blocks, const Kernel& kernel) {
  static_assert(Kernel::block_size % warp_size == 0);
  enqueue(stream, [=, &runner = stream.device().backend().block_runner,
                   interrupt = stream.interrupt_flag()] {
    for (int block = blocks - 1; block >= 0 && *interrupt == 0; --block) {
      run_block(kernel, {runner, block, blocks, Kernel::block_size});
    }
  });
}

template <class Kernel>
void for_each(Stream& stream, int count, const Kernel& kernel) {
  enqueue(stream, [=, interrupt = stream.interrupt_flag()] {
    for (int index = count - 1; index >= 0 && *interrupt == 0; --index) kernel(index);
  });
}

}  // namespace tessera
