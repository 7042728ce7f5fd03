#include "lib/runtime/fft.h"

#include <cufft.h>

#include <type_traits>

#include "lib/runtime/buffer.h"
#include "lib/runtime/cuda/backend.h"

namespace tessera {
namespace {

void check(cufftResult status, const char* action) {
  if (status == CUFFT_SUCCESS) return;
  const bool out_of_memory = status == CUFFT_ALLOC_FAILED;
  throw Error(std::string(out_of_memory ? "out of device memory: " : "") + "cuFFT failed to " +
              action + " (code " + std::to_string(status) +
              "). Use a coarser mesh and a longer Coulomb cutoff, or a GPU with more free memory");
}

// Owns a cuFFT plan and its workspace, which is a Buffer so that it shows in the memory report.
class Plan {
 public:
  explicit Plan(Device& device) : workspace_(device, "FFT workspace") {
    check(cufftCreate(&handle_), "create a plan");
  }
  ~Plan() { cufftDestroy(handle_); }

  // The transforms of a batch follow one another, or with a `stride` lie side by side.
  void make(std::vector<int> dimensions, cufftType type, int batch, int stride = 1) {
    int* layout = stride > 1 ? dimensions.data() : nullptr;
    std::size_t bytes = 0;
    check(cufftSetAutoAllocation(handle_, 0), "create a plan");
    check(cufftMakePlanMany(handle_, static_cast<int>(dimensions.size()), dimensions.data(), layout,
                            stride, 1, layout, stride, 1, type, batch, &bytes),
          "plan a transform");
    workspace_.reserve(max<std::size_t>(bytes, 1));
    check(cufftSetWorkArea(handle_, workspace_.data()), "plan a transform");
  }

  cufftHandle on(Stream& stream) const {
    check(cufftSetStream(handle_, stream.backend().handle), "choose a stream");
    return handle_;
  }

 private:
  Buffer<std::byte> workspace_;
  cufftHandle handle_ = 0;
};

}  // namespace

template <class Real>
struct RealFft<Real>::Backend {
  Backend(Device& device, FftDirection direction)
      : forward(direction == FftDirection::real_to_complex), plan(device) {}

  bool forward;
  Plan plan;
};

template <class Real>
RealFft<Real>::RealFft(Device& device, Vec3i size, FftDirection direction, int batch)
    : backend_(std::make_unique<Backend>(device, direction)) {
  const bool forward = backend_->forward;
  const cufftType type = std::is_same_v<Real, float> ? (forward ? CUFFT_R2C : CUFFT_C2R)
                                                     : (forward ? CUFFT_D2Z : CUFFT_Z2D);
  std::vector<int> dimensions{size.y, size.x};
  if (size.z > 1) dimensions.insert(dimensions.begin(), size.z);
  backend_->plan.make(dimensions, type, batch);
}

template <class Real>
RealFft<Real>::~RealFft() = default;

template <class Real>
void RealFft<Real>::execute(Stream& stream, Real* meshes, Complex<Real>* spectra) {
  const cufftHandle plan = backend_->plan.on(stream);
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

template <class Real>
struct ColumnFft<Real>::Backend {
  explicit Backend(Device& device) : plan(device) {}

  Plan plan;
};

template <class Real>
ColumnFft<Real>::ColumnFft(Device& device, int rows, int columns)
    : backend_(std::make_unique<Backend>(device)) {
  backend_->plan.make({rows}, std::is_same_v<Real, float> ? CUFFT_C2C : CUFFT_Z2Z, columns,
                      columns);
}

template <class Real>
ColumnFft<Real>::~ColumnFft() = default;

template <class Real>
void ColumnFft<Real>::execute(Stream& stream, Complex<Real>* matrix, Sign sign) {
  const cufftHandle plan = backend_->plan.on(stream);
  if constexpr (std::is_same_v<Real, float>) {
    auto* values = reinterpret_cast<cufftComplex*>(matrix);
    check(cufftExecC2C(plan, values, values, sign), "transform");
  } else {
    auto* values = reinterpret_cast<cufftDoubleComplex*>(matrix);
    check(cufftExecZ2Z(plan, values, values, sign), "transform");
  }
}

template class ColumnFft<float>;
template class ColumnFft<double>;
template class RealFft<float>;
template class RealFft<double>;

}  // namespace tessera
