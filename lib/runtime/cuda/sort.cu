#include "lib/runtime/sort.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "lib/runtime/buckets.h"
#include "lib/runtime/cuda/backend.h"

namespace tessera {

std::size_t PairSorter::workspace_bytes(int count) {
  std::size_t bytes = 0;
  std::uint32_t* keys = nullptr;
  int* values = nullptr;
  check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, keys, values, values, count),
        "size a sort");
  return bytes;
}

void PairSorter::sort(Stream& stream, int key_bits) {
  std::size_t bytes = workspace_.capacity();
  check(cub::DeviceRadixSort::SortPairs(workspace_.data(), bytes, keys(), sorted_keys(), values(),
                                        sorted_values(), count_, 0, key_bits,
                                        stream.backend().handle),
        "sort");
}

std::size_t Buckets::workspace_bytes(int size) {
  std::size_t bytes = 0;
  int* counts = nullptr;
  check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, counts, counts, size), "size a scan");
  return bytes;
}

void Buckets::add_up(Stream& stream) {
  std::size_t bytes = workspace_.capacity();
  check(cub::DeviceScan::ExclusiveSum(workspace_.data(), bytes, counts(), starts(), size_,
                                      stream.backend().handle),
        "scan");
}

}  // namespace tessera
