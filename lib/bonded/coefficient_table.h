#pragma once

#include <cstring>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/narrow.h"

namespace tessera {

// Structs of doubles, which the device holds in the precision of the kernel that reads them.
class CoefficientTable {
 public:
  CoefficientTable(Device& device, const char* name) : bytes_(device, name) {}

  // Blocks if they have changed.
  template <class Narrow, class Wide>
  void set(Stream& stream, const std::vector<Wide>& values) {
    const auto* begin = reinterpret_cast<const std::byte*>(values.data());
    const std::size_t size = values.size() * sizeof(Wide);
    if (size == 0 || (size == given_.size() && std::memcmp(begin, given_.data(), size) == 0))
      return;
    const std::vector<Narrow> narrowed = narrow_each<Narrow>(values);
    bytes_.upload(stream, reinterpret_cast<const std::byte*>(narrowed.data()),
                  narrowed.size() * sizeof(Narrow));
    given_.assign(begin, begin + size);
  }

  template <class Narrow>
  const Narrow* data() const {
    return reinterpret_cast<const Narrow*>(bytes_.data());
  }

 private:
  std::vector<std::byte> given_;
  Buffer<std::byte> bytes_;
};

}  // namespace tessera
