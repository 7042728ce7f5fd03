#pragma once

#include <memory>

#include "runtime/stream.h"
#include "runtime/vec.h"

namespace tessera {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;
};

enum class FftDirection { real_to_complex, complex_to_real };

// A batch of unnormalized 3-D transforms between real meshes (x fastest) and their half spectra
// (size.x / 2 + 1 points along x). The inverse overwrites its input.
template <class Real>
class RealFft {
 public:
  RealFft(Device& device, Vec3i size, FftDirection direction, int batch);
  ~RealFft();
  RealFft(const RealFft&) = delete;
  RealFft& operator=(const RealFft&) = delete;

  void execute(Stream& stream, Real* meshes, Complex<Real>* spectra);

 private:
  struct Backend;
  std::unique_ptr<Backend> backend_;
};

}  // namespace tessera
