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

// Owns the plan for a batch of unnormalized transforms between real meshes (x fastest) and their
// half spectra (size.x / 2 + 1 points along x), for PPPM. They are 3-D, or 2-D if size.z is 1. The
// inverse overwrites its input.
template <class Real>
class RealFft {
 public:
  RealFft(Device& device, Vec3i size, FftDirection direction, int batch);
  ~RealFft();

  void execute(Stream& stream, Real* meshes, Complex<Real>* spectra);

 private:
  struct Backend;
  std::unique_ptr<Backend> backend_;
};

// Owns the plan for unnormalized complex transforms, in place, down each column of a row-major
// matrix. The slab FFT on several ranks uses it along z.
template <class Real>
class ColumnFft {
 public:
  // The sign of the exponent.
  enum Sign { forward = -1, inverse = 1 };

  ColumnFft(Device& device, int rows, int columns);
  ~ColumnFft();

  void execute(Stream& stream, Complex<Real>* matrix, Sign sign);

 private:
  struct Backend;
  std::unique_ptr<Backend> backend_;
};

}  // namespace tessera
