// One thread copies one word.
#include "lib/runtime/copies.h"

#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

struct CopyWords {
  static constexpr int capacity = 32;
  const RawWord* from[capacity];
  RawWord* to[capacity];
  int first_word[capacity];  // in unused places, the end

  TESSERA_DEVICE void operator()(int word) const {
    int copy = 0;
#pragma unroll
    for (int step = capacity / 2; step > 0; step /= 2) {
      if (first_word[copy + step] <= word) copy += step;
    }
    to[copy][word - first_word[copy]] = from[copy][word - first_word[copy]];
  }
};

}  // namespace

void copy_together(Stream& stream, const std::vector<Copy>& copies) {
  for (auto next = copies.begin(); next != copies.end();) {
    CopyWords kernel{};
    int words = 0;
    for (int copy = 0; copy < CopyWords::capacity; ++copy) {
      kernel.first_word[copy] = words;
      if (next == copies.end()) continue;
      kernel.from[copy] = static_cast<const RawWord*>(next->from);
      kernel.to[copy] = static_cast<RawWord*>(next->to);
      words += static_cast<int>(next->bytes / sizeof(RawWord));
      ++next;
    }
    for_each(stream, words, kernel);
  }
}

}  // namespace tessera
