// Warp operations, shared memory and atomics.
#include <algorithm>
#include <numeric>

#include "lib/runtime/kernel.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/map_on_device.h"
#include "unittest/lib/needs_device.h"
#include "unittest/lib/runtime.h"

namespace tessera::test {
namespace {

constexpr int blocks = 3;
constexpr int threads_per_block = 96;
constexpr int threads = blocks * threads_per_block;

struct WarpResults {
  Vec3d shuffled;
  int exchanged;
  unsigned odd_lanes;
  int sum, least_of_eight, largest, running_sum, sum_of_each, claimed;
};

struct UseWarpOperations {
  static constexpr int block_size = threads_per_block;
  const int* values;
  int* counter;
  WarpResults* results;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int value = load(values + thread.global_index());
    const int multiples[] = {value, 2 * value, 3 * value, 4 * value};
    WarpResults& result = results[thread.global_index()];
    result.shuffled =
        thread.shuffle(Vec3d{0.1, -1e100, 3} * value, (thread.lane() * 5 + 3) % warp_size);
    result.exchanged = thread.shuffle_xor(value, 9);
    result.odd_lanes = thread.ballot(value % 2 == 1);
    result.sum = warp_sum(thread, value);
    result.least_of_eight = warp_min<8>(thread, value);
    result.largest = warp_max(thread, value);
    result.running_sum = warp_inclusive_sum(thread, value);
    result.sum_of_each = warp_sum_each(thread, multiples);
    result.claimed = claim(thread, counter, value);
  }
};

struct WarpRun {
  WarpRun() {
    Dice dice(1);
    for (int& value : values) value = dice.below(50);
    Runtime runtime;
    Buffer<int> inputs(runtime.device, "inputs");
    Buffer<int> counter(runtime.device, "counter");
    Buffer<WarpResults> outputs(runtime.device, "outputs", threads);
    inputs.upload(runtime.stream, values);
    counter.upload(runtime.stream, {0});
    launch(runtime.stream, blocks,
           UseWarpOperations{inputs.data(), counter.data(), outputs.data()});
    results = outputs.download(runtime.stream, threads);
    claimed = counter.download(runtime.stream, 1)[0];
  }

  const int* warp_of(int thread) const { return &values[thread - thread % warp_size]; }

  std::vector<int> values = std::vector<int>(threads);
  std::vector<WarpResults> results;
  int claimed;
};

using KernelDialect = NeedsDevice;

TEST_F(KernelDialect, ShufflesAndBallots) {
  const WarpRun run;
  for (int thread = 0; thread < threads; ++thread) {
    const int lane = thread % warp_size;
    const int* warp = run.warp_of(thread);
    unsigned odd_lanes = 0;
    for (int k = 0; k < warp_size; ++k) odd_lanes |= static_cast<unsigned>(warp[k] % 2) << k;
    const WarpResults& result = run.results[thread];
    ASSERT_EQ(result.shuffled, (Vec3d{0.1, -1e100, 3} * warp[(lane * 5 + 3) % warp_size]));
    ASSERT_EQ(result.exchanged, warp[lane ^ 9]);
    ASSERT_EQ(result.odd_lanes, odd_lanes);
  }
}

TEST_F(KernelDialect, ReductionsAndScans) {
  const WarpRun run;
  for (int thread = 0; thread < threads; ++thread) {
    const int lane = thread % warp_size;
    const int* warp = run.warp_of(thread);
    const int* eight = warp + lane / 8 * 8;
    const int sum = std::accumulate(warp, warp + warp_size, 0);
    const WarpResults& result = run.results[thread];
    ASSERT_EQ(result.sum, sum);
    ASSERT_EQ(result.least_of_eight, *std::min_element(eight, eight + 8));
    ASSERT_EQ(result.largest, *std::max_element(warp, warp + warp_size));
    ASSERT_EQ(result.running_sum, std::accumulate(warp, warp + lane + 1, 0));
    ASSERT_EQ(result.sum_of_each, (lane / 8 + 1) * sum);
  }
}

TEST_F(KernelDialect, ClaimsCoverTheCounterOnce) {
  const WarpRun run;
  std::vector<int> owners(run.claimed);
  for (int thread = 0; thread < threads; ++thread) {
    for (int k = 0; k < run.values[thread]; ++k) ++owners.at(run.results[thread].claimed + k);
  }
  EXPECT_EQ(owners, std::vector<int>(std::accumulate(run.values.begin(), run.values.end(), 0), 1));
}

struct RotateThroughSharedMemory {
  static constexpr int block_size = threads_per_block;
  static constexpr int rounds = 5;
  static constexpr int stride = 41;
  struct Shared {
    int value[block_size];
  };
  int* results;

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    int value = thread.global_index();
    for (int round = 0; round < rounds; ++round) {
      shared.value[thread.index()] = value;
      thread.sync_block();
      value = shared.value[(thread.index() + stride) % block_size];
      thread.sync_block();
    }
    shared.value[thread.index()] = value;
    thread.sync_warp();
    results[thread.global_index()] = shared.value[thread.index() ^ 1];
  }
};

TEST_F(KernelDialect, BarriersOrderSharedMemory) {
  using Kernel = RotateThroughSharedMemory;
  Runtime runtime;
  Buffer<int> outputs(runtime.device, "outputs", threads);
  launch(runtime.stream, blocks, Kernel{outputs.data()});
  const std::vector<int> results = outputs.download(runtime.stream, threads);
  for (int thread = 0; thread < threads; ++thread) {
    const int index = thread % threads_per_block;
    ASSERT_EQ(results[thread],
              thread - index + ((index ^ 1) + Kernel::rounds * Kernel::stride) % threads_per_block);
  }
}

struct Totals {
  Vec4<float> vector;
  double sum;
  int largest;
  unsigned bits;
};

struct UseAtomics {
  Totals* totals;

  TESSERA_DEVICE void operator()(int index) const {
    atomic_add(&totals->vector, Vec3f{1, -2, 0.5F});
    atomic_add(&totals->sum, 1.0 * index);
    atomic_max(&totals->largest, index);
    atomic_or(&totals->bits, 1U << index % 20);
  }
};

TEST_F(KernelDialect, AtomicsLoseNothing) {
  Runtime runtime;
  Buffer<Totals> totals(runtime.device, "totals", 1);
  totals.zero(runtime.stream, 1);
  for_each(runtime.stream, 0, UseAtomics{totals.data()});
  for_each(runtime.stream, 1000, UseAtomics{totals.data()});
  const Totals result = totals.download(runtime.stream, 1)[0];
  EXPECT_EQ(result.vector.xyz, (Vec3f{1000, -2000, 500}));
  EXPECT_EQ(result.vector.w, 0);
  EXPECT_EQ(result.sum, 999 * 500);
  EXPECT_EQ(result.largest, 999);
  EXPECT_EQ(result.bits, 0xfffffU);
}

struct Reciprocal {
  TESSERA_DEVICE double operator()(double value) const { return reciprocal(value); }
};

TEST_F(KernelDialect, ReciprocalOfDoubleKeepsEveryDigit) {
  Runtime runtime;
  std::vector<double> values{0, HUGE_VAL, -HUGE_VAL};
  for (double value = 1e-290; std::fabs(value) < 1e290; value *= -1.37) values.push_back(value);
  const std::vector<double> results = map_on_device<double>(runtime, values, Reciprocal{});
  for (std::size_t k = 0; k < values.size(); ++k) ASSERT_DOUBLE_EQ(results[k], 1 / values[k]);
}

}  // namespace
}  // namespace tessera::test
