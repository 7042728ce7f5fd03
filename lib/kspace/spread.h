#pragma once

#include "lib/kspace/mesh_order.h"

namespace tessera {

// Adds the owned atoms' charges to the brick.
template <class Real>
void spread_charges(Stream& stream, const System& system, const Mesh& mesh,
                    const MeshOrder::View& order, const Charges<Real>& charges, Real* brick);

}  // namespace tessera
