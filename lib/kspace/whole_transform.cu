// One thread writes one point of the mesh or of the brick.
#include "lib/kspace/mesh_transform.h"
#include "lib/runtime/kernel.h"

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

// The FFT on one rank, whose brick is the whole mesh with ghost layers.
template <class Real>
class WholeTransform final : public MeshTransform<Real> {
 public:
  WholeTransform(System& system, const Mesh& mesh)
      : spectrum_{{}, mesh.spectrum_size()},
        meshes_(system.device, "PPPM meshes", std::size_t{3} * mesh.points()),
        transforms_(system.device, mesh, mesh.size, 1) {}

  Brick spectrum() const override { return spectrum_; }

  void forward(Stream& stream, const Mesh& mesh, const Real* brick,
               Complex<Real>* spectrum) override {
    for_each(stream, mesh.points(),
             FoldBrick<Real>{mesh.size, mesh.brick(), brick, meshes_.data()});
    transforms_.forward().execute(stream, meshes_.data(), spectrum);
  }

  void inverse(Stream& stream, const Mesh& mesh, Complex<Real>* spectra, int count,
               Vec4<Real>* brick) override {
    transforms_.inverse(count).execute(stream, meshes_.data(), spectra);
    for_each(stream, mesh.brick().points(),
             UnfoldMeshes<Real>{mesh.size, mesh.brick(), meshes_.data(), count, brick});
  }

 private:
  Brick spectrum_;
  Buffer<Real> meshes_;
  RealTransforms<Real> transforms_;
};

}  // namespace

template <class Real>
std::unique_ptr<MeshTransform<Real>> make_whole_transform(System& system, const Mesh& mesh) {
  return std::make_unique<WholeTransform<Real>>(system, mesh);
}

template std::unique_ptr<MeshTransform<float>> make_whole_transform(System&, const Mesh&);
template std::unique_ptr<MeshTransform<double>> make_whole_transform(System&, const Mesh&);

}  // namespace tessera
