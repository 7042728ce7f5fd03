#pragma once

#include <Random123/philox.h>

#include <cstdint>

#include "lib/runtime/vec.h"

namespace tessera {

struct RandomWords {
  std::uint32_t a, b, c, d;
};

// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): random words as a function of a counter.
TESSERA_HOST_DEVICE RandomWords philox(RandomWords counter, std::uint32_t key_low,
                                       std::uint32_t key_high) {
  const auto words =
      r123::Philox4x32()({{counter.a, counter.b, counter.c, counter.d}}, {{key_low, key_high}});
  return {words.v[0], words.v[1], words.v[2], words.v[3]};
}

// Uniform in (-1/2, 1/2), with a mean of exactly zero.
TESSERA_HOST_DEVICE double centred_uniform(std::uint32_t word) {
  return (word + 0.5) * 0x1p-32 - 0.5;
}

}  // namespace tessera
