#pragma once

#include <cstdint>

namespace tessera {

// Names a sequence of random numbers. With an atom's ID and the step it decides that atom's noise,
// so a replayed step repeats it. Kernels draw from it through atom_noise.h.
struct NoiseSource {
  std::uint32_t seed;
  std::uint32_t stream;  // tells apart runs that cover the same steps
  int rank;
};

}  // namespace tessera
