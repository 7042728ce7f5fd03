#include "lib/runtime/fft.h"

#include <fftw3.h>

#include <algorithm>
#include <cstring>

#include "lib/runtime/host/backend.h"

namespace tessera {

// One double-precision plan serves both precisions, through its own arrays.
template <class Real>
struct RealFft<Real>::Backend {
  Backend(Device& device, Vec3i size, FftDirection direction, int batch)
      : device(device),
        forward(direction == FftDirection::real_to_complex),
        batch(batch),
        mesh(static_cast<std::size_t>(size.x) * size.y * size.z),
        spectrum(static_cast<std::size_t>(size.x / 2 + 1) * size.y * size.z * 2) {
    auto* complex = reinterpret_cast<fftw_complex*>(spectrum.data());
    plan = forward
               ? fftw_plan_dft_r2c_3d(size.z, size.y, size.x, mesh.data(), complex, FFTW_ESTIMATE)
               : fftw_plan_dft_c2r_3d(size.z, size.y, size.x, complex, mesh.data(), FFTW_ESTIMATE);
  }
  ~Backend() {
    device.backend().finish_all_streams();
    fftw_destroy_plan(plan);
  }

  void transform(Real* mesh_values, Real* spectrum_values) {
    if (forward) {
      std::copy_n(mesh_values, mesh.size(), mesh.begin());
      fftw_execute(plan);
      std::copy(spectrum.begin(), spectrum.end(), spectrum_values);
    } else {
      std::copy_n(spectrum_values, spectrum.size(), spectrum.begin());
      std::memset(spectrum_values, poison_byte, spectrum.size() * sizeof(Real));
      fftw_execute(plan);
      std::copy(mesh.begin(), mesh.end(), mesh_values);
    }
  }

  Device& device;
  bool forward;
  int batch;
  std::vector<double> mesh, spectrum;
  fftw_plan plan;
};

template <class Real>
RealFft<Real>::RealFft(Device& device, Vec3i size, FftDirection direction, int batch)
    : backend_(std::make_unique<Backend>(device, size, direction, batch)) {}

template <class Real>
RealFft<Real>::~RealFft() = default;

template <class Real>
void RealFft<Real>::execute(Stream& stream, Real* meshes, Complex<Real>* spectra) {
  enqueue(stream, [fft = backend_.get(), meshes, values = reinterpret_cast<Real*>(spectra)] {
    for (int k = 0; k < fft->batch; ++k) {
      fft->transform(meshes + k * fft->mesh.size(), values + k * fft->spectrum.size());
    }
  });
}

template <class Real>
struct ColumnFft<Real>::Backend {
  int rows, columns;
};

template <class Real>
ColumnFft<Real>::ColumnFft(Device& /*device*/, int rows, int columns)
    : backend_(std::make_unique<Backend>(Backend{rows, columns})) {}

template <class Real>
ColumnFft<Real>::~ColumnFft() = default;

template <class Real>
void ColumnFft<Real>::execute(Stream& stream, Complex<Real>* matrix, Sign sign) {
  enqueue(stream, [size = *backend_, values = reinterpret_cast<Real*>(matrix), sign] {
    std::vector<double> wide(values, values + std::size_t{2} * size.rows * size.columns);
    auto* complex = reinterpret_cast<fftw_complex*>(wide.data());
    fftw_plan plan = fftw_plan_many_dft(1, &size.rows, size.columns, complex, nullptr, size.columns,
                                        1, complex, nullptr, size.columns, 1, sign, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    std::copy(wide.begin(), wide.end(), values);
  });
}

template class ColumnFft<float>;
template class ColumnFft<double>;
template class RealFft<float>;
template class RealFft<double>;

}  // namespace tessera
