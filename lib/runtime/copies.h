#pragma once

#include <cstddef>
#include <vector>

#include "lib/runtime/stream.h"

namespace tessera {

// A copy within device memory, or from there to pinned memory, of a multiple of four bytes.
struct Copy {
  const void* from;
  void* to;
  std::size_t bytes;
};

// Makes the copies in one kernel, since each Stream::copy() would cost microseconds.
void copy_together(Stream& stream, const std::vector<Copy>& copies);

}  // namespace tessera
