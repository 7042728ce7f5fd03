#pragma once

#include <cstdint>
#include <random>

#include "lib/runtime/vec.h"

namespace tessera::test {

// The standard distributions differ between libraries; a seed must name the same case everywhere.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  int below(int count) { return static_cast<int>(engine_() % count); }
  bool one_in(int count) { return below(count) == 0; }
  std::uint32_t word() { return static_cast<std::uint32_t>(engine_()); }

  Vec3d vector(double low, double high, int dimension = 3) {
    return {between(low, high), between(low, high), dimension == 3 ? between(low, high) : 0};
  }
  Vec3d in_unit_ball(int dimension = 3) {
    while (true) {
      const Vec3d point = vector(-1, 1, dimension);
      if (norm_sq(point) < 1) return point;
    }
  }
  Vec3d direction(int dimension = 3) {
    const Vec3d point = in_unit_ball(dimension);
    return point * (1 / std::sqrt(norm_sq(point)));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tessera::test
