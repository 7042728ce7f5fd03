#pragma once

#include "lib/kspace/mesh_order.h"
#include "lib/kspace/solve.h"

namespace tessera {

template <class Real>
struct Gather {
  Mesh mesh;
  Field field;
  Charges<Real> charges;
  const int* sorted_atoms;
  const Vec4<Real>* brick;
  AtomSums* atom_sums;  // null to add forces instead
};

// Interpolates a field at the owned atoms, and adds to their forces, energies or virials.
template <class Real>
void gather_field(Stream& stream, const Gather<Real>& gather);

}  // namespace tessera
