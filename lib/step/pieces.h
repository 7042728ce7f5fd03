#pragma once

#include <cstdint>

namespace tessera {

// Equal shares of the atoms, for the host's threads.
struct Pieces {
  int atoms;
  int count;

  int begin(int piece) const { return static_cast<int>(std::int64_t{atoms} * piece / count); }
  int end(int piece) const { return begin(piece + 1); }
};

}  // namespace tessera
