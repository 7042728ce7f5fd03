#include <algorithm>
#include <numeric>

#include "lib/runtime/buckets.h"
#include "lib/runtime/sort.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/needs_device.h"
#include "unittest/lib/runtime.h"

namespace tessera::test {
namespace {

using Sort = NeedsDevice;

TEST_F(Sort, IsStableAndReadsOnlyTheKeyBits) {
  Runtime runtime;
  PairSorter sorter(runtime.device, "sort");
  Dice dice(1);
  // Large and small counts take different paths on a GPU, and reuse the same buffers.
  for (const int count : {1, 33, 20'000, 0, 1000}) {
    for (const int bits : {1, 6, 17, 31, 32}) {
      SCOPED_TRACE(std::to_string(count) + " keys of " + std::to_string(bits) + " bits");
      std::vector<std::uint32_t> keys(count);
      for (std::uint32_t& key : keys) key = dice.word();
      std::vector<int> order(count);
      std::iota(order.begin(), order.end(), 0);

      const std::size_t bytes = count * sizeof(int);
      sorter.reserve(runtime.stream, count);
      runtime.stream.copy_and_wait(sorter.keys(), keys.data(), bytes);
      runtime.stream.copy_and_wait(sorter.values(), order.data(), bytes);
      sorter.sort(runtime.stream, bits);
      std::vector<std::uint32_t> sorted_keys(count);
      std::vector<int> sorted_values(count);
      runtime.stream.copy_and_wait(sorted_keys.data(), sorter.sorted_keys(), bytes);
      runtime.stream.copy_and_wait(sorted_values.data(), sorter.sorted_values(), bytes);

      std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
        return keys[a] << (32 - bits) < keys[b] << (32 - bits);
      });
      ASSERT_EQ(sorted_values, order);
      for (int k = 0; k < count; ++k) ASSERT_EQ(sorted_keys[k], keys[order[k]]);
    }
  }
}

TEST_F(Sort, BucketsStartBehindAllEarlierOnes) {
  Runtime runtime;
  Buckets buckets(runtime.device, "sort");
  Dice dice(2);
  for (const int count : {1, 20'000, 0, 33}) {
    buckets.reserve(count);
    std::vector<int> counts(count + 1);
    std::generate_n(counts.begin(), count, [&] { return static_cast<int>(dice.word() % 5); });
    const std::size_t bytes = counts.size() * sizeof(int);
    runtime.stream.copy_and_wait(buckets.counts(), counts.data(), bytes);
    buckets.add_up(runtime.stream);
    std::vector<int> starts(counts.size());
    runtime.stream.copy_and_wait(starts.data(), buckets.starts(), bytes);

    ASSERT_EQ(starts[0], 0);
    for (int k = 0; k < count; ++k) ASSERT_EQ(starts[k + 1], starts[k] + counts[k]);
  }
}

TEST(LowerBound, FindsTheFirstKeyThatIsNotLess) {
  const std::vector<std::uint32_t> keys{1, 3, 3, 3, 4, 8, 8};
  for (int count = 0; count <= static_cast<int>(keys.size()); ++count) {
    for (std::uint32_t key = 0; key < 10; ++key) {
      EXPECT_EQ(lower_bound(keys.data(), count, key),
                std::lower_bound(keys.begin(), keys.begin() + count, key) - keys.begin());
    }
  }
}

}  // namespace
}  // namespace tessera::test
