#include "lib/runtime/host/block_runner.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>

namespace tessera {
namespace {

constexpr std::size_t stack_bytes = std::size_t{128} * 1024;

// AddressSanitizer remembers the last frames of an earlier stack at the same address.
struct CleanStack : boost::context::protected_fixedsize_stack {
  using basic_protected_fixedsize_stack::basic_protected_fixedsize_stack;

  void deallocate(boost::context::stack_context& stack) noexcept {
#ifdef __SANITIZE_ADDRESS__
    ASAN_UNPOISON_MEMORY_REGION(static_cast<char*>(stack.sp) - stack.size, stack.size);
#endif
    basic_protected_fixedsize_stack::deallocate(stack);
  }
};

enum class Stop { warp_barrier, block_barrier, finished };

}  // namespace

// A fiber outlives its block and waits for the next one, since a new stack costs a system call.
struct BlockRunner::Fiber {
  Fiber(BlockRunner& runner, int thread)
      : context(std::allocator_arg, CleanStack(stack_bytes),
                [this, &runner, thread](boost::context::fiber&& caller) -> boost::context::fiber {
                  scheduler = std::move(caller);
                  while (runner.body_ != nullptr) {
                    (*runner.body_)(thread);
                    pause(Stop::finished);
                  }
                  return std::move(scheduler);
                }) {}

  void pause(Stop reason) {
    stop = reason;
    scheduler = std::move(scheduler).resume();
  }

  Stop stop = Stop::finished;
  boost::context::fiber scheduler;
  boost::context::fiber context;
};

struct BlockRunner::Warp {
  // Two sets, so that a lane may post its next value while others still read the last.
  std::array<Mailboxes, 2> mailboxes{};
  int round = 0;
  bool finished = false;
};

BlockRunner::BlockRunner() = default;

// Boost would end the fibers with an exception, which AddressSanitizer cannot follow.
BlockRunner::~BlockRunner() {
  body_ = nullptr;
  for (const auto& fiber : fibers_) fiber->context = std::move(fiber->context).resume();
}

void BlockRunner::run(int threads, const std::function<void(int)>& body) {
  body_ = &body;
  while (static_cast<int>(fibers_.size()) < threads) {
    fibers_.push_back(std::make_unique<Fiber>(*this, static_cast<int>(fibers_.size())));
  }
  std::vector<int> running(threads / warp_size);
  std::iota(running.begin(), running.end(), 0);
  warps_.resize(std::max(warps_.size(), running.size()));

  while (!running.empty()) {
    std::shuffle(running.begin(), running.end(), random_);
    for (const int warp : running) run_warp(warp);
    running.erase(std::remove_if(running.begin(), running.end(),
                                 [&](int warp) { return warps_[warp].finished; }),
                  running.end());
  }
}

// Runs a warp to its end or to the next block barrier.
void BlockRunner::run_warp(int warp_index) {
  const int first = warp_index * warp_size;
  Stop stop = Stop::warp_barrier;
  while (stop == Stop::warp_barrier) {
    const auto scramble = static_cast<unsigned>(random_());
    for (unsigned k = 0; k < warp_size; ++k) {
      // An odd multiplier permutes the lanes.
      Fiber& fiber = *fibers_[first + (k * (scramble | 1U) + (scramble >> 8)) % warp_size];
      fiber.context = std::move(fiber.context).resume();
      if (k > 0 && fiber.stop != stop) {
        std::fputs("Tessera: the lanes of a warp diverged at a collective operation\n", stderr);
        std::abort();
      }
      stop = fiber.stop;
    }
    warps_[warp_index].round ^= 1;
  }
  warps_[warp_index].finished = stop == Stop::finished;
}

void BlockRunner::sync_warp(int thread) { fibers_[thread]->pause(Stop::warp_barrier); }

void BlockRunner::sync_block(int thread) { fibers_[thread]->pause(Stop::block_barrier); }

const BlockRunner::Mailboxes& BlockRunner::exchange(int thread, const void* value,
                                                    std::size_t bytes) {
  Warp& warp = warps_[thread / warp_size];
  Mailboxes& mailboxes = warp.mailboxes[warp.round];
  std::memcpy(mailboxes[thread % warp_size].data(), value, bytes);
  sync_warp(thread);
  return mailboxes;
}

}  // namespace tessera
