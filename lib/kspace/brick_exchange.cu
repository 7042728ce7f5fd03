// One thread writes one point.
#include "kspace/brick_exchange.h"

#include "runtime/kernel.h"

namespace tessera {
namespace {

template <class Real>
struct FoldBrick {
  Vec3i size;
  Brick layout;
  const Real* brick;
  Real* folded;

  TESSERA_DEVICE void operator()(int index) const {
    const Vec3i point = unflatten(index, size) - layout.first;
    Real sum = 0;
    for (int z = point.z % size.z; z < layout.size.z; z += size.z) {
      for (int y = point.y % size.y; y < layout.size.y; y += size.y) {
        for (int x = point.x % size.x; x < layout.size.x; x += size.x) {
          sum += load(brick + layout.index(layout.first + Vec3i{x, y, z}));
        }
      }
    }
    folded[index] = sum;
  }
};

template <class Real>
struct UnfoldMeshes {
  Vec3i size;
  Brick layout;
  const Real* meshes;
  int count;
  Vec4<Real>* brick;

  TESSERA_DEVICE void operator()(int index) const {
    const Vec3i at = layout.first + unflatten(index, layout.size);
    const Real* point = meshes + (modulo(at.z, size.z) * size.y + modulo(at.y, size.y)) * size.x +
                        modulo(at.x, size.x);
    const std::size_t stride = size.x * size.y * size.z;
    brick[index] = {{load(point), count > 1 ? load(point + stride) : 0,
                     count > 2 ? load(point + 2 * stride) : 0},
                    0};
  }
};

}  // namespace

template <class Real>
void fold_brick(Stream& stream, const Mesh& mesh, const Real* brick, Real* folded) {
  for_each(stream, mesh.points(), FoldBrick<Real>{mesh.size, mesh.brick(), brick, folded});
}

template <class Real>
void unfold_meshes(Stream& stream, const Mesh& mesh, const Real* meshes, int count,
                   Vec4<Real>* brick) {
  for_each(stream, mesh.brick().points(),
           UnfoldMeshes<Real>{mesh.size, mesh.brick(), meshes, count, brick});
}

template void fold_brick(Stream&, const Mesh&, const float*, float*);
template void fold_brick(Stream&, const Mesh&, const double*, double*);
template void unfold_meshes(Stream&, const Mesh&, const float*, int, Vec4<float>*);
template void unfold_meshes(Stream&, const Mesh&, const double*, int, Vec4<double>*);

}  // namespace tessera
