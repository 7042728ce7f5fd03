#pragma once

#include <cstdint>

#include "lib/runtime/vec.h"

namespace tessera {

struct RandomWords {
  std::uint32_t a, b, c, d;
};

// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): random words as a function of a counter.
TESSERA_HOST_DEVICE RandomWords philox(RandomWords counter, std::uint32_t key_low,
                                       std::uint32_t key_high) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xd2511f53U} * counter.a;
    const std::uint64_t second = std::uint64_t{0xcd9e8d57U} * counter.c;
    counter = {static_cast<std::uint32_t>(second >> 32) ^ counter.b ^ key_low,
               static_cast<std::uint32_t>(second),
               static_cast<std::uint32_t>(first >> 32) ^ counter.d ^ key_high,
               static_cast<std::uint32_t>(first)};
    key_low += 0x9e3779b9U;
    key_high += 0xbb67ae85U;
  }
  return counter;
}

// Uniform in (-1/2, 1/2), with a mean of exactly zero.
TESSERA_HOST_DEVICE double centred_uniform(std::uint32_t word) {
  return (word + 0.5) * 0x1p-32 - 0.5;
}

}  // namespace tessera
