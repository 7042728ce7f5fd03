#pragma once

#include <memory>

#include "lib/runtime/stream.h"
#include "lib/runtime/vec.h"

namespace tessera {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;
};

enum class FftDirection { real_to_complex, complex_to_real };

// A batch of unnormalized 3-D transforms between real meshes (x fastest) and their half spectra
// (size.x / 2 + 1 points along x). The inverse overwrites its input. With a size.z of 1 they are
// 2-D.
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

// Unnormalized complex transforms, in place, down each column of a row-major matrix.
template <class Real>
class ColumnFft {
 public:
  // The sign of the exponent.
  enum Sign { forward = -1, inverse = 1 };

  ColumnFft(Device& device, int rows, int columns);
  ~ColumnFft();
  ColumnFft(const ColumnFft&) = delete;
  ColumnFft& operator=(const ColumnFft&) = delete;

  void execute(Stream& stream, Complex<Real>* matrix, Sign sign);

 private:
  struct Backend;
  std::unique_ptr<Backend> backend_;
};

}  // namespace tessera
