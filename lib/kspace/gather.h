#pragma once

#include "kspace/mesh_order.h"
#include "kspace/solve.h"

namespace tessera {

template <class Real>
struct Gather {
  Mesh mesh;
  Field field;
  AtomStore::View atoms;
  const int* sorted_atoms;
  const Vec4<Real>* brick;
  // Exactly one of these is given.
  Vec4<Real>* force;
  AtomSums* atom_sums;
};

// Interpolates a field at the owned atoms, and adds what follows from it.
template <class Real>
void gather_field(Stream& stream, const Gather<Real>& gather);

}  // namespace tessera
