#include "lib/runtime/sort.h"

#include <algorithm>
#include <numeric>

#include "lib/runtime/buckets.h"
#include "lib/runtime/host/backend.h"

namespace tessera {

std::size_t PairSorter::workspace_bytes(int /*count*/) { return 0; }

void PairSorter::sort(Stream& stream, int key_bits) {
  const auto mask = static_cast<std::uint32_t>((std::uint64_t{1} << key_bits) - 1);
  enqueue(stream, [count = count_, keys = keys(), values = values(), mask] {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return (keys[a] & mask) < (keys[b] & mask); });
    for (int k = 0; k < count; ++k) {
      keys[count + k] = keys[order[k]];
      values[count + k] = values[order[k]];
    }
  });
}

std::size_t Buckets::workspace_bytes(int /*size*/) { return 0; }

void Buckets::add_up(Stream& stream) {
  // During an interrupt the counts may be anything.
  enqueue(stream, [size = size_, counts = counts(), starts = starts()] {
    std::exclusive_scan(counts, counts + size, starts, 0U, std::plus<unsigned>());
  });
}

}  // namespace tessera
