// The host back end must fail code that would only fail now and then on a GPU.
#include <gtest/gtest.h>

#include "lib/runtime/error.h"
#include "lib/runtime/kernel.h"
#include "unittest/lib/runtime.h"

namespace tessera::test {
namespace {

TEST(StrictHost, NewMemoryIsPoisoned) {
  Runtime runtime;
  EXPECT_LT(Buffer<int>(runtime.device, "ints", 3).download(runtime.stream, 3)[2], -100'000'000);
  EXPECT_LT(Buffer<double>(runtime.device, "reals", 3).download(runtime.stream, 3)[2], -1e100);
  EXPECT_LT(PinnedBuffer<float>(runtime.device, 3)[2], -1e30F);
}

struct Store {
  int* target;
  void operator()(int /*index*/) const { *target = 1; }
};

TEST(StrictHost, WorkRunsOnlyWhenWaitedFor) {
  Runtime runtime;
  Stream other(runtime.device, runtime.interrupt.data());
  Event event(runtime.device);
  int before_event = 0;
  int after_event = 0;
  for_each(runtime.stream, 1, Store{&before_event});
  runtime.stream.record(event);
  for_each(runtime.stream, 1, Store{&after_event});

  other.synchronize();
  EXPECT_EQ(before_event, 0);
  event.synchronize();
  EXPECT_EQ(before_event, 1);
  EXPECT_EQ(after_event, 0);
  runtime.stream.synchronize();
  EXPECT_EQ(after_event, 1);
}

struct ReadNeighborWithoutBarrier {
  static constexpr int block_size = warp_size;
  struct Shared {
    int value[block_size];
  };
  int* poisoned_reads;

  void operator()(Thread thread, Shared& shared) const {
    shared.value[thread.lane()] = 1;
    if (thread.lane() > 0 && shared.value[thread.lane() - 1] < 0) ++*poisoned_reads;
  }
};

TEST(StrictHost, AMissingBarrierReadsPoison) {
  Runtime runtime;
  int poisoned_reads = 0;
  launch(runtime.stream, 4, ReadNeighborWithoutBarrier{&poisoned_reads});
  runtime.stream.synchronize();
  EXPECT_GT(poisoned_reads, 0);
}

struct VoteWithHalfAWarp {
  static constexpr int block_size = warp_size;
  void operator()(Thread thread) const {
    if (thread.lane() < warp_size / 2) thread.ballot(true);
  }
};

TEST(StrictHostDeathTest, ADivergentCollectiveAborts) {
  const auto diverge = [] {
    Runtime runtime;
    launch(runtime.stream, 1, VoteWithHalfAWarp{});
    runtime.stream.synchronize();
  };
  EXPECT_DEATH(diverge(), "diverged");
}

TEST(StrictHost, ACaptureMayNeitherBlockNorAllocate) {
  Runtime runtime;
  Buffer<int> buffer(runtime.device, "late");
  EXPECT_THROW(Graph(runtime.stream, [&] { runtime.stream.synchronize(); }), Error);
  EXPECT_THROW(Graph(runtime.stream, [&] { buffer.reserve(1); }), Error);
}

}  // namespace
}  // namespace tessera::test
