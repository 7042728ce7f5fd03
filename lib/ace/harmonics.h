#pragma once

#include "lib/ace/layout.h"

namespace tessera {

// The real spherical harmonics of a unit vector, one l after the other, and not normalized:
// Q_lm(z) times the real and imaginary parts of (x + iy)^m, where Q_lm is the m-th derivative of
// Legendre's polynomial over (2m - 1)!!. All indices are constants, so it stays in registers.
template <class Real, int highest_l>
class Harmonics {
 public:
  explicit TESSERA_DEVICE Harmonics(Vec3<Real> direction) : u_(direction) {}

  // Call it for each l in turn, from 0.
  template <int l>
  TESSERA_DEVICE void advance() {
    if constexpr (l == 0) {
      cosine_[0] = 1;
      sine_[0] = 0;
    } else {
      cosine_[l] = cosine_[l - 1] * u_.x - sine_[l - 1] * u_.y;
      sine_[l] = sine_[l - 1] * u_.x + cosine_[l - 1] * u_.y;
#pragma unroll
      for (int m = 0; m < l; ++m) {
        Real next = static_cast<Real>((2.0 * l - 1) / (l - m)) * (u_.z * q_[m]);
        if (m < l - 1) next -= static_cast<Real>((l + m - 1.0) / (l - m)) * before_[m];
        before_[m] = q_[m];
        q_[m] = next;
      }
    }
    q_[l] = 1;
  }

  // In the order of AceLayout, with its padding.
  template <int l>
  TESSERA_DEVICE Real value(int index) const {
    if (index > 2 * l) return 0;
    const int m = (index + 1) / 2;
    return q_[m] * (index > 0 && index % 2 == 0 ? sine_[m] : cosine_[m]);
  }

  // Of the sum of the harmonics with these weights, as a polynomial of x, y and z.
  template <int l>
  TESSERA_DEVICE Vec3<Real> gradient(const Real (&weights)[2 * l + 1]) const {
    Vec3<Real> sum{};
    if constexpr (l > 0) sum.z = q_[1] * weights[0];
#pragma unroll
    for (int m = 1; m <= l; ++m) {
      const Real of_cosine = weights[2 * m - 1];
      const Real of_sine = weights[2 * m];
      const Real factor = static_cast<Real>(m) * q_[m];
      sum.x += factor * (of_cosine * cosine_[m - 1] + of_sine * sine_[m - 1]);
      sum.y += factor * (of_sine * cosine_[m - 1] - of_cosine * sine_[m - 1]);
      if (m < l) {
        sum.z += static_cast<Real>(2 * m + 1) * q_[m + 1] *
                 (of_cosine * cosine_[m] + of_sine * sine_[m]);
      }
    }
    return sum;
  }

 private:
  Vec3<Real> u_;
  Real cosine_[highest_l + 1]{}, sine_[highest_l + 1]{};
  Real q_[highest_l + 1]{}, before_[highest_l + 1]{};
};

}  // namespace tessera
