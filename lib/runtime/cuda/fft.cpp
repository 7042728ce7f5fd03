#include "runtime/fft.h"

#include <cufft.h>

#include <type_traits>

#include "runtime/buffer.h"
#include "runtime/cuda/backend.h"

namespace tessera {
namespace {

void check(cufftResult status, const char* action) {
  if (status == CUFFT_SUCCESS) return;
  const bool out_of_memory = status == CUFFT_ALLOC_FAILED;
  throw Error(std::string(out_of_memory ? "out of device memory: " : "") + "cuFFT failed to " +
              action + " (code " + std::to_string(status) + ")");
}

}  // namespace

template <class Real>
struct RealFft<Real>::Backend {
  Backend(Device& device, FftDirection direction)
      : forward(direction == FftDirection::real_to_complex), workspace(device, "FFT workspace") {
    check(cufftCreate(&plan), "create a plan");
  }
  ~Backend() { cufftDestroy(plan); }

  bool forward;
  Buffer<std::byte> workspace;
  cufftHandle plan = 0;
};

template <class Real>
RealFft<Real>::RealFft(Device& device, Vec3i size, FftDirection direction, int batch)
    : backend_(std::make_unique<Backend>(device, direction)) {
  const bool forward = backend_->forward;
  const cufftType type = std::is_same_v<Real, float> ? (forward ? CUFFT_R2C : CUFFT_C2R)
                                                     : (forward ? CUFFT_D2Z : CUFFT_Z2D);
  int dimensions[] = {size.z, size.y, size.x};
  std::size_t bytes = 0;
  check(cufftSetAutoAllocation(backend_->plan, 0), "create a plan");
  check(cufftMakePlanMany(backend_->plan, 3, dimensions, nullptr, 1, 0, nullptr, 1, 0, type, batch,
                          &bytes),
        "plan a transform");
  backend_->workspace.reserve(max<std::size_t>(bytes, 1));
  check(cufftSetWorkArea(backend_->plan, backend_->workspace.data()), "plan a transform");
}

template <class Real>
RealFft<Real>::~RealFft() = default;

template <class Real>
void RealFft<Real>::execute(Stream& stream, Real* meshes, Complex<Real>* spectra) {
  const cufftHandle plan = backend_->plan;
  check(cufftSetStream(plan, stream.backend().handle), "choose a stream");
  if constexpr (std::is_same_v<Real, float>) {
    auto* complex = reinterpret_cast<cufftComplex*>(spectra);
    check(backend_->forward ? cufftExecR2C(plan, meshes, complex)
                            : cufftExecC2R(plan, complex, meshes),
          "transform");
  } else {
    auto* complex = reinterpret_cast<cufftDoubleComplex*>(spectra);
    check(backend_->forward ? cufftExecD2Z(plan, meshes, complex)
                            : cufftExecZ2D(plan, complex, meshes),
          "transform");
  }
}

template class RealFft<float>;
template class RealFft<double>;

}  // namespace tessera
