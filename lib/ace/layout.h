#pragma once

#include "lib/ace/potential.h"
#include "lib/runtime/vec.h"

namespace tessera {

// Values that move in one access.
template <class Real>
struct alignas(16) Quad {
  static constexpr int size = 4;
  Real part[size];
};

inline constexpr int quad_size = Quad<float>::size;

// The harmonics of one l are padded to whole quads: m = 0, then the cosine and sine of each m.
TESSERA_HOST_DEVICE constexpr int quads_of(int l) { return l / 2 + 1; }
TESSERA_HOST_DEVICE constexpr int quads_below(int l) { return (l + 1) * (l + 1) / 4; }

// Where an atom's projections lie: its sums over neighbours of a radial function times a real
// harmonic. They are ordered by the neighbours' element, l, radial function and m.
//
// The first radial function of l = 0 is the core repulsion. Then comes one for each density, which
// is all its terms of rank 1, and then the R_n0.
struct AceLayout {
  int elements;
  int densities;
  int highest_l;
  int functions_of[ace_highest_l + 1];
  // For one element of neighbours.
  int functions, quads;

  TESSERA_HOST_DEVICE int projections() const { return elements * quads * quad_size; }
  // Densities are worked on two at a time.
  TESSERA_HOST_DEVICE int density_pairs() const { return divide_up(densities, 2); }

  bool is_spherical(int projection) const {
    return projection / quad_size % quads < functions_of[0];
  }
  int first_expanded(int l) const { return l == 0 ? 1 + densities : 0; }
  int first_projection(int element, int l, int function) const {
    int quad = element * quads + function * quads_of(l);
    for (int below = 0; below < l; ++below) quad += functions_of[below] * quads_of(below);
    return quad * quad_size;
  }
};

}  // namespace tessera
