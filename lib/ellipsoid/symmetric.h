// Symmetric 3 x 3 matrices that turn with a particle.
#pragma once

#include "lib/atoms/rotor.h"
#include "lib/runtime/intrinsics.h"

namespace tessera {

template <class Real>
TESSERA_DEVICE Vec3<Real> operator*(const Tensor<Real>& m, Vec3<Real> v) {
  return {m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
          m.xz * v.x + m.yz * v.y + m.zz * v.z};
}

// The matrix with these eigenvalues along the axes.
template <class Real>
TESSERA_DEVICE Tensor<Real> along(const Frame<Real>& axes, Vec3<Real> values) {
  return outer(axes.x * values.x, axes.x) + outer(axes.y * values.y, axes.y) +
         outer(axes.z * values.z, axes.z);
}

template <class Real>
TESSERA_DEVICE Tensor<Real> plus_diagonal(const Tensor<Real>& m, Real value) {
  return {m.xx + value, m.yy + value, m.zz + value, m.xy, m.xz, m.yz};
}

template <class Real>
TESSERA_DEVICE Real trace_of_product(const Tensor<Real>& a, const Tensor<Real>& b) {
  return a.xx * b.xx + a.yy * b.yy + a.zz * b.zz + 2 * (a.xy * b.xy + a.xz * b.xz + a.yz * b.yz);
}

// Half the derivative of trace(a b) by the angles through which `a` is turned.
template <class Real>
TESSERA_DEVICE Vec3<Real> twist(const Tensor<Real>& a, const Tensor<Real>& b) {
  return {a.xy * b.xz - a.xz * b.xy + (a.yy - a.zz) * b.yz - a.yz * (b.yy - b.zz),
          a.yz * b.xy - a.xy * b.yz + (a.zz - a.xx) * b.xz - a.xz * (b.zz - b.xx),
          a.xz * b.yz - a.yz * b.xz + (a.xx - a.yy) * b.xy - a.xy * (b.xx - b.yy)};
}

// An inverse as cofactors and determinant, since most callers can fold the division into a scalar.
template <class Real>
struct Inverse {
  Tensor<Real> cofactors;
  Real determinant;

  TESSERA_DEVICE explicit Inverse(const Tensor<Real>& m)
      : cofactors{m.yy * m.zz - m.yz * m.yz, m.xx * m.zz - m.xz * m.xz, m.xx * m.yy - m.xy * m.xy,
                  m.xz * m.yz - m.xy * m.zz, m.xy * m.yz - m.xz * m.yy, m.xy * m.xz - m.xx * m.yz},
        determinant(m.xx * cofactors.xx + m.xy * cofactors.xy + m.xz * cofactors.xz) {}
};

}  // namespace tessera
