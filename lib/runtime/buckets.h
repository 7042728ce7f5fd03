#pragma once

#include "lib/runtime/buffer.h"

namespace tessera {

// The counts and the prefix sum of a counting sort; the caller supplies the kernels. One clears the
// counts, and the next increments each item's bucket and keeps the old count. After add_up(), the
// item's place is its bucket's start plus that count.
class Buckets {
 public:
  Buckets(Device& device, const std::string& name)
      : counts_(device, name), starts_(device, name), workspace_(device, name) {}

  void reserve(int buckets) {
    size_ = buckets + 1;
    counts_.reserve(size_);
    starts_.reserve(size_);
    workspace_.reserve(workspace_bytes(size_));
  }

  void add_up(Stream& stream);

  // The length of both arrays. The last bucket stays empty, so its start is the number of items.
  int size() const { return size_; }
  int* counts() const { return counts_.data(); }
  int* starts() const { return starts_.data(); }

 private:
  static std::size_t workspace_bytes(int size);

  int size_ = 0;
  Buffer<int> counts_, starts_;
  Buffer<std::byte> workspace_;
};

}  // namespace tessera
