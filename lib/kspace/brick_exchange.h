// Between the brick, which has ghost layers, and the mesh that is transformed.
#pragma once

#include "kspace/mesh.h"
#include "runtime/stream.h"

namespace tessera {

// Sums each point's images in the brick.
template <class Real>
void fold_brick(Stream& stream, const Mesh& mesh, const Real* brick, Real* folded);

// Interleaves one or three meshes, so that a gather reads a point in one access.
template <class Real>
void unfold_meshes(Stream& stream, const Mesh& mesh, const Real* meshes, int count,
                   Vec4<Real>* brick);

}  // namespace tessera
