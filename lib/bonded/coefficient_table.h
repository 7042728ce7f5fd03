#pragma once

#include <cstring>
#include <type_traits>
#include <vector>

#include "lib/runtime/buffer.h"
#include "lib/runtime/narrow.h"

namespace tessera {

// A device array of structs of doubles, with a float copy for the kernels of mixed precision.
class CoefficientTable {
 public:
  CoefficientTable(Device& device, const char* name) : wide_(device, name), narrow_(device, name) {}

  // Uploads the values, and blocks, only if they have changed.
  template <class Narrow, class Wide>
  void set(Stream& stream, const std::vector<Wide>& values) {
    const auto* begin = reinterpret_cast<const std::byte*>(values.data());
    const std::size_t size = values.size() * sizeof(Wide);
    if (size == 0 || (size == given_.size() && std::memcmp(begin, given_.data(), size) == 0))
      return;
    given_.assign(begin, begin + size);
    wide_.upload(stream, given_);
    if constexpr (!std::is_same_v<Narrow, Wide>) {
      narrow_.upload(stream, reinterpret_cast<const std::byte*>(narrow_each<Narrow>(values).data()),
                     values.size() * sizeof(Narrow));
    }
  }

  // `Real` selects the double or the float copy.
  template <class Real, class Entry>
  const Entry* data() const {
    return reinterpret_cast<const Entry*>((std::is_same_v<Real, double> ? wide_ : narrow_).data());
  }

 private:
  std::vector<std::byte> given_;
  Buffer<std::byte> wide_, narrow_;
};

}  // namespace tessera
