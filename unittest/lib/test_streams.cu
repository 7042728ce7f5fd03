// The order of device work: events, graphs, the interrupt flag and the host copier.
#include <deque>
#include <numeric>

#include "lib/runtime/kernel.h"
#include "lib/runtime/mirrored.h"
#include "unittest/lib/needs_device.h"
#include "unittest/lib/runtime.h"

namespace tessera::test {
namespace {

// The number spells out the order in which these ran.
struct AppendDigit {
  static constexpr int block_size = warp_size;
  int* number;
  int digit;

  TESSERA_DEVICE void operator()(int /*index*/) const { *number = *number * 10 + digit; }
  TESSERA_DEVICE void operator()(Thread thread) const {
    if (thread.lane() == 0) (*this)(0);
  }
};

struct Digits : Runtime {
  Digits() : number(device, "number"), side(device, interrupt.data(), Stream::Priority::high) {
    number.upload(stream, {0});
  }
  void append(Stream& on, int digit) { for_each(on, 1, AppendDigit{number.data(), digit}); }
  void raise_interrupt() { for_each(stream, 1, AppendDigit{interrupt.data(), 1}); }
  int read() { return number.download(stream, 1)[0]; }

  void fork_and_join(Event& fork, Event& join) {
    append(stream, 1);
    stream.record(fork);
    side.wait(fork);
    append(side, 2);
    side.record(join);
    stream.wait(join);
    append(stream, 3);
  }

  Buffer<int> number;
  Stream side;
};

using Streams = NeedsDevice;

TEST_F(Streams, EventsOrderTwoStreams) {
  Digits digits;
  Event fork(digits.device);
  Event join(digits.device);
  for (int round = 0; round < 3; ++round) digits.fork_and_join(fork, join);
  EXPECT_EQ(digits.read(), 123123123);
  EXPECT_TRUE(join.reached());
}

TEST_F(Streams, AGraphRunsAtEachLaunchAndNotAtCapture) {
  Digits digits;
  Event fork(digits.device);
  Event join(digits.device);
  const Graph graph(digits.stream, [&] { digits.fork_and_join(fork, join); });
  EXPECT_EQ(digits.read(), 0);
  graph.launch(digits.stream);
  digits.append(digits.stream, 9);
  graph.launch(digits.stream);
  EXPECT_EQ(digits.read(), 1239123);
}

TEST_F(Streams, AFailedCaptureLeavesTheStreamUsable) {
  Digits digits;
  const auto fail = [&] {
    digits.append(digits.stream, 1);
    throw Error("failed");
  };
  EXPECT_THROW(Graph(digits.stream, fail), Error);
  digits.append(digits.stream, 2);
  EXPECT_EQ(digits.read(), 2);
}

TEST_F(Streams, AnInterruptSkipsKernelsUntilItIsCleared) {
  Digits digits;
  const Graph graph(digits.stream, [&] { digits.append(digits.stream, 4); });
  digits.append(digits.stream, 1);
  digits.raise_interrupt();
  digits.append(digits.stream, 2);
  launch(digits.stream, 1, AppendDigit{digits.number.data(), 3});
  graph.launch(digits.stream);
  EXPECT_EQ(digits.read(), 1);

  digits.interrupt.zero(digits.stream, 1);
  launch(digits.stream, 1, AppendDigit{digits.number.data(), 3});
  graph.launch(digits.stream);
  EXPECT_EQ(digits.read(), 134);
}

TEST_F(Streams, TheHostCopierCopiesDuringAnInterrupt) {
  // More copies than one kernel takes, of up to more words than a block has threads.
  constexpr int count = 40;
  Digits digits;
  const HostCopier host_copier(digits.stream);
  std::deque<Buffer<int>> sources;
  std::deque<PinnedBuffer<int>> targets;
  std::vector<std::vector<int>> expected(count);
  std::vector<Copy> copies;
  for (int copy = 0; copy < count; ++copy) {
    const int words = 1 + 17 * copy;
    for (int word = 0; word < words; ++word) expected[copy].push_back(1000 * copy + word);
    sources.emplace_back(digits.device, "sources").upload(digits.stream, expected[copy]);
    expected[copy].push_back(-1);
    targets.emplace_back(digits.device, words + 1)[words] = -1;
    copies.push_back({sources[copy].data(), targets[copy].data(), words * sizeof(int)});
  }
  digits.raise_interrupt();
  host_copier.copy(digits.stream, copies);
  digits.append(digits.stream, 1);
  EXPECT_EQ(digits.read(), 0);
  for (int copy = 0; copy < count; ++copy) {
    const int* target = targets[copy].data();
    EXPECT_EQ(std::vector<int>(target, target + expected[copy].size()), expected[copy]);
  }
}

TEST_F(Streams, CopiesTogetherReachEveryWordAndNoOther) {
  Runtime runtime;
  constexpr int count = 70;
  std::vector<int> values(count * count);
  std::iota(values.begin(), values.end(), 1);
  Buffer<int> from(runtime.device, "from");
  Buffer<int> to(runtime.device, "to", values.size());
  from.upload(runtime.stream, values);
  to.zero(runtime.stream, values.size());

  std::vector<Copy> copies;
  std::vector<int> expected(values.size());
  for (int copy = 0; copy < count; ++copy) {
    const int words = copy % 3 == 0 ? 0 : copy;
    copies.push_back({from.data() + copy, to.data() + copy * count, words * sizeof(int)});
    std::copy_n(values.begin() + copy, words, expected.begin() + copy * count);
  }
  copy_together(runtime.stream, copies);
  EXPECT_EQ(to.download(runtime.stream, values.size()), expected);
}

TEST_F(Streams, OnlyWaitsAndAllocationsCountAsBlocking) {
  Digits digits;
  Event fork(digits.device);
  Event join(digits.device);
  PinnedBuffer<int> pinned(digits.device, 1);
  const std::uint64_t before = digits.device.blocking_calls();
  const auto counted = [&] { return digits.device.blocking_calls() - before; };

  digits.number.zero(digits.stream, 1);
  digits.fork_and_join(fork, join);
  pinned.copy_from(digits.stream, digits.number.data(), 1);
  digits.number.reserve(1);
  join.reached();
  EXPECT_EQ(counted(), 0U);
  join.synchronize();
  EXPECT_EQ(counted(), 1U);
  digits.stream.synchronize();
  EXPECT_EQ(counted(), 2U);
  EXPECT_EQ(pinned[0], digits.read());
  EXPECT_EQ(counted(), 3U);
  const Buffer<int> another(digits.device, "another", 1);
  EXPECT_EQ(counted(), 4U);
}

}  // namespace
}  // namespace tessera::test
