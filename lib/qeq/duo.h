#pragma once

#include "lib/runtime/kernel.h"

namespace tessera {

// An atom's two unknowns: QEq's fictitious charges, or ACKS2's charge and potential.
template <class Real>
struct alignas(2 * sizeof(Real)) Duo {
  Real a, b;

  template <class Other>
  TESSERA_DEVICE Duo<Other> as() const {
    return {static_cast<Other>(a), static_cast<Other>(b)};
  }

  TESSERA_DEVICE Duo operator+(Duo other) const { return {a + other.a, b + other.b}; }
  TESSERA_DEVICE Duo operator-(Duo other) const { return {a - other.a, b - other.b}; }
  TESSERA_DEVICE Duo operator*(Duo other) const { return {a * other.a, b * other.b}; }
  TESSERA_DEVICE Duo operator*(Real factor) const { return {a * factor, b * factor}; }
  TESSERA_DEVICE void operator+=(Duo other) { *this = *this + other; }
  TESSERA_DEVICE Real total() const { return a + b; }
};

template <class Real>
TESSERA_DEVICE void atomic_add(Duo<Real>* target, Duo<Real> value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  if constexpr (std::is_same_v<Real, float>) {
    atomicAdd(reinterpret_cast<float2*>(target), make_float2(value.a, value.b));
    return;
  }
#endif
  atomic_add(&target->a, value.a);
  atomic_add(&target->b, value.b);
}

}  // namespace tessera
