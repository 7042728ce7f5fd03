#pragma once

#include <cstdint>

#include "lib/runtime/buffer.h"
#include "lib/runtime/vec.h"

namespace tessera {

// A stable radix sort of (key, value) pairs, with the buffers that it needs. A kernel fills keys()
// and values(); sort() leaves the result in sorted_keys() and sorted_values().
class PairSorter {
 public:
  PairSorter(Device& device, const std::string& name)
      : keys_(device, name), values_(device, name), workspace_(device, name) {}

  void reserve(Stream& stream, int count) {
    count_ = count;
    workspace_.reserve(workspace_bytes(count));
    const std::size_t both = 2 * static_cast<std::size_t>(count);
    if (both <= values_.capacity()) return;
    keys_.reserve(both);
    values_.reserve(both);
    // The sort also runs during an interrupt, when no kernel has filled them.
    keys_.zero(stream, keys_.capacity());
    values_.zero(stream, values_.capacity());
  }

  // Sorts as many pairs as were reserved, over the low `key_bits` bits alone.
  void sort(Stream& stream, int key_bits);

  std::uint32_t* keys() const { return keys_.data(); }
  int* values() const { return values_.data(); }
  std::uint32_t* sorted_keys() const { return keys_.data() + count_; }
  int* sorted_values() const { return values_.data() + count_; }

 private:
  static std::size_t workspace_bytes(int count);

  int count_ = 0;
  Buffer<std::uint32_t> keys_;
  Buffer<int> values_;
  Buffer<std::byte> workspace_;
};

// The first position in sorted `keys` that holds `key` or more.
TESSERA_HOST_DEVICE int lower_bound(const std::uint32_t* keys, int count, std::uint32_t key) {
  int low = 0;
  int high = count;
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (keys[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace tessera
