#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <random>
#include <vector>

#include "lib/runtime/kernel_traits.h"

namespace tessera {

// Runs the threads of one block as fibers, in shuffled order, for the host back end's launch(). A
// fiber runs until it reaches a barrier, so a missing barrier gives wrong results here too.
class BlockRunner {
 public:
  static constexpr std::size_t max_exchange_bytes = 64;
  using Mailboxes = std::array<std::array<std::byte, max_exchange_bytes>, warp_size>;

  BlockRunner();
  ~BlockRunner();

  void run(int threads, const std::function<void(int)>& body);

  void sync_warp(int thread);
  void sync_block(int thread);
  // Posts a value, waits for the warp, and returns what each lane posted.
  const Mailboxes& exchange(int thread, const void* value, std::size_t bytes);

 private:
  struct Fiber;
  struct Warp;

  void run_warp(int warp_index);

  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::vector<Warp> warps_;
  const std::function<void(int)>* body_ = nullptr;
  std::minstd_rand random_;
};

}  // namespace tessera
