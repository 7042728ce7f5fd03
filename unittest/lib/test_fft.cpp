#include <complex>
#include <limits>

#include "lib/kspace/mesh.h"
#include "lib/runtime/fft.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/needs_device.h"
#include "unittest/lib/runtime.h"

namespace tessera::test {
namespace {

template <class Real>
std::complex<double> direct_transform(const Real* mesh, Vec3i size, Vec3i mode) {
  const Vec3d wave{1.0 * mode.x / size.x, 1.0 * mode.y / size.y, 1.0 * mode.z / size.z};
  std::complex<double> sum;
  for (int point = 0; point < size.x * size.y * size.z; ++point) {
    const double phase = -2 * pi * dot(wave, unflatten(point, size).as<double>());
    sum += std::polar(1.0, phase) * static_cast<double>(mesh[point]);
  }
  return sum;
}

template <class Real>
void expect_direct_transform_and_back(Vec3i size, int batch) {
  const Vec3i half{size.x / 2 + 1, size.y, size.z};
  const int points = size.x * size.y * size.z;
  const int modes = half.x * half.y * half.z;
  const double tolerance = 50 * std::numeric_limits<Real>::epsilon() * points;
  Dice dice(1);
  std::vector<Real> values(batch * points);
  for (Real& value : values) value = static_cast<Real>(dice.between(-1, 1));

  Runtime runtime;
  Buffer<Real> meshes(runtime.device, "meshes");
  Buffer<Complex<Real>> spectra(runtime.device, "spectra", batch * modes);
  RealFft<Real> forward(runtime.device, size, FftDirection::real_to_complex, batch);
  RealFft<Real> inverse(runtime.device, size, FftDirection::complex_to_real, batch);
  meshes.upload(runtime.stream, values);
  forward.execute(runtime.stream, meshes.data(), spectra.data());
  const std::vector<Complex<Real>> spectrum = spectra.download(runtime.stream, batch * modes);
  for (int k = 0; k < batch * modes; ++k) {
    const auto expected =
        direct_transform(&values[k / modes * points], size, unflatten(k % modes, half));
    ASSERT_NEAR(spectrum[k].re, expected.real(), tolerance) << "mode " << k;
    ASSERT_NEAR(spectrum[k].im, expected.imag(), tolerance) << "mode " << k;
  }

  meshes.zero(runtime.stream, values.size());
  inverse.execute(runtime.stream, meshes.data(), spectra.data());
  const std::vector<Real> restored = meshes.download(runtime.stream, values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    ASSERT_NEAR(restored[k], 1.0 * points * values[k], tolerance) << "point " << k;
  }
}

using Fft = NeedsDevice;

TEST_F(Fft, MatchesADirectTransformAndInvertsIt) {
  for (const Vec3i size : {Vec3i{8, 6, 4}, Vec3i{5, 3, 9}, Vec3i{9, 4, 5}, Vec3i{2, 5, 2}}) {
    for (const int batch : {1, 3}) {
      SCOPED_TRACE(testing::Message()
                   << batch << " of " << size.x << "x" << size.y << "x" << size.z);
      expect_direct_transform_and_back<float>(size, batch);
      expect_direct_transform_and_back<double>(size, batch);
    }
  }
}

}  // namespace
}  // namespace tessera::test
