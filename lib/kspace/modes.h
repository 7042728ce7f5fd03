#pragma once

#include <vector>

#include "lib/kspace/mesh.h"

namespace tessera {

// What the influence function needs of one wave number along one axis. None of it depends on the
// box. W is the transform of the stencil, and the sums run over aliases.
template <class Real>
struct Mode {
  Real sine;                  // sin(pi m / n)
  Real inverse_alias_sum_sq;  // 1 / (sum of W^2)^2
  Real overlap[3];            // sum of W(a) W(a + d) for d = 0, 1, 2: the self force of diff ad
};

TESSERA_HOST_DEVICE int wave_number(int index, int size) {
  return 2 * index < size ? index : index - size;
}

// The modes along x, then y, then z.
std::vector<Mode<double>> tabulate_modes(Vec3i size, int order);

}  // namespace tessera
