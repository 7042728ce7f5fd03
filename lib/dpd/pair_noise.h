#pragma once

#include <cstdint>

#include "lib/runtime/vec.h"

namespace tessera {

inline constexpr double pair_noise_variance = 1.0 / 12;

// Uniform in (-1/2, 1/2), from the Philox words of two slots, in either order. The sums of any
// three pairs are independent, but those of a ring of four are not. So the sum is scrambled, one to
// one, with the multipliers of MurmurHash3. That takes a fifth of the instructions of Philox.
template <class Real>
TESSERA_HOST_DEVICE Real pair_noise(std::uint32_t word, std::uint32_t other_word) {
  std::uint32_t bits = word + other_word;
  bits = (bits ^ bits >> 16) * 0x85ebca6bU;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
  return static_cast<Real>(static_cast<std::int32_t>(bits | 1)) * static_cast<Real>(0x1p-32);
}

}  // namespace tessera
