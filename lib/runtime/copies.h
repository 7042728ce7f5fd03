#pragma once

#include <cstddef>
#include <vector>

#include "lib/runtime/stream.h"

namespace tessera {

// Within device memory, or from there to pinned memory; a multiple of four bytes.
struct Copy {
  const void* from;
  void* to;
  std::size_t bytes;
};

// With one kernel, where each Stream::copy would cost microseconds.
void copy_together(Stream& stream, const std::vector<Copy>& copies);

}  // namespace tessera
