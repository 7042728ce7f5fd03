#pragma once

#include "lib/manybody/three_body.h"
#include "lib/pair/list_lane.h"

namespace tessera {

// The slots within bonding range of each atom on this step. A row holds four bonds of every atom,
// so the rows that no atom needs are never touched.
struct BondList {
  static constexpr int row_width = 4;

  int* slots;
  int* counts;
  int atoms;

  TESSERA_DEVICE std::size_t place(int atom, int bond) const {
    const auto index = static_cast<unsigned>(bond);
    return (std::size_t{index / row_width} * atoms + atom) * row_width + index % row_width;
  }
};

// The arguments that FindBonds and BondForces share.
template <class Real, template <class> class Potential>
struct ThreeBodyInputs {
  Potential<Real> potential;
  int elements;
  const int* element_of_type;
  const typename Potential<Real>::Pair* pairs;
  const typename Potential<Real>::Triplet* triplets;
  // Null unless a two-body term depends on the order of its elements.
  const int* ids;
  PairAtoms::View<Real> slots;
  BondList bonds;
  Vec4<Real>* forces;
  Outputs outputs;

  TESSERA_DEVICE int element_of(int slot) const {
    return elements > 1 ? load(element_of_type + load(&slots.info[slot].type)) : 0;
  }

  // The CPU picks by the two IDs whether a pair's two-body term is from this atom's entry (1) or
  // the slot's (0). Where that makes no difference, each side takes half.
  TESSERA_DEVICE Real two_body_weight(int atom, int slot) const {
    if (ids == nullptr) return Real{0.5};
    const int own = load(ids + atom);
    const int other = load(ids + slot);
    if (own == other) return Real{0.5};
    return (own > other) == ((own ^ other) % 2 == 1) ? 1 : 0;
  }
};

}  // namespace tessera
