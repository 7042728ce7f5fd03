// Scalar operations that are one instruction on a GPU.
#pragma once

#include <cmath>
#include <cstring>

#include "lib/runtime/vec.h"

namespace tessera {

template <class To, class From>
TESSERA_HOST_DEVICE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

// For copying any struct word by word.
using RawWord __attribute__((may_alias)) = std::uint32_t;

template <class Word, int count>
struct Words {
  Word word[count];
};

// Word by word: `?:` on two structs would choose between addresses, and push both into memory.
template <class T>
TESSERA_HOST_DEVICE T select(bool condition, const T& if_true, const T& if_false) {
  constexpr int count = sizeof(T) / 4;
  const auto first = bit_cast<Words<unsigned, count>>(if_true);
  auto chosen = bit_cast<Words<unsigned, count>>(if_false);
  for (int k = 0; k < count; ++k) chosen.word[k] = condition ? +first.word[k] : +chosen.word[k];
  return bit_cast<T>(chosen);
}

#ifdef __CUDACC__
TESSERA_DEVICE int count_bits(unsigned bits) { return __popc(bits); }
TESSERA_DEVICE int highest_bit(unsigned bits) { return 31 - __clz(static_cast<int>(bits)); }
TESSERA_DEVICE int round_to_int(float value) { return __float2int_rn(value); }
TESSERA_DEVICE std::int64_t round_to_int64(double value) { return __double2ll_rn(value); }
TESSERA_DEVICE float inverse_sqrt(float value) { return rsqrtf(value); }
// CUDA's rsqrt branches for subnormal values, which keeps the pairs of a loop from overlapping.
TESSERA_DEVICE double inverse_sqrt(double value) {
  double rough = 0;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(value));
  const double error = 1 - value * rough * rough;
  return fabs(error) < 1 ? rough + rough * error * (0.5 + 0.375 * error) : rough;
}
TESSERA_DEVICE float reciprocal(float value) { return __fdividef(1.0F, value); }
// CUDA's division branches likewise.
TESSERA_DEVICE double reciprocal(double value) {
  double rough = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(value));
  const double error = 1 - value * rough;
  return fabs(error) < 1 ? rough + rough * (error + error * error) : rough;
}
TESSERA_DEVICE float saturate(float value) { return __saturatef(value); }
#else
inline int count_bits(unsigned bits) { return __builtin_popcount(bits); }
inline int highest_bit(unsigned bits) { return 31 - __builtin_clz(bits); }
inline int round_to_int(float value) { return static_cast<int>(std::lrint(value)); }
inline std::int64_t round_to_int64(double value) { return std::llrint(value); }
inline float inverse_sqrt(float value) { return static_cast<float>(1 / std::sqrt(double{value})); }
inline double inverse_sqrt(double value) { return 1 / std::sqrt(value); }
inline float reciprocal(float value) { return 1 / value; }
inline double reciprocal(double value) { return 1 / value; }
inline float saturate(float value) { return clamp(value, 0.0F, 1.0F); }
#endif

TESSERA_DEVICE double saturate(double value) { return clamp(value, 0.0, 1.0); }

}  // namespace tessera
