// One block makes one copy.
#include <algorithm>

#include "runtime/kernel.h"
#include "runtime/mirrored.h"

namespace tessera {
namespace {

struct CopyToHost {
  static constexpr int block_size = 256;
  static constexpr int capacity = 16;
  Copy copies[capacity];

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Copy& copy = copies[thread.block()];
    for (int word = thread.index(); word < copy.bytes / 4; word += block_size) {
      static_cast<RawWord*>(copy.to)[word] = static_cast<const RawWord*>(copy.from)[word];
    }
  }
};

}  // namespace

void Publisher::publish(Stream& stream, const std::vector<Copy>& copies) const {
  stream.with_halt_flag(never_halted_.data(), [&] {
    for (std::size_t first = 0; first < copies.size(); first += CopyToHost::capacity) {
      CopyToHost kernel{};
      const auto count =
          static_cast<int>(min<std::size_t>(copies.size() - first, CopyToHost::capacity));
      std::copy_n(copies.data() + first, count, kernel.copies);
      launch(stream, count, kernel);
    }
  });
}

}  // namespace tessera
