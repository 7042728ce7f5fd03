#pragma once

#include "lib/runtime/buffer.h"

namespace tessera {

// The middle of a counting sort. One kernel clears the counts, the next counts each item into its
// bucket and keeps the count that it found, and after add_up() the item belongs that far behind the
// start of its bucket.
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

  // Of both arrays. The last bucket stays empty, so its start is the number of items.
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
