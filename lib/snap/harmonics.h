// One neighbour's harmonics and their gradient. basis.h says what they are.
#pragma once

#include "lib/runtime/kernel.h"
#include "lib/snap/snap.h"

namespace tessera::snap {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;

  TESSERA_DEVICE Complex conjugate() const { return {re, -im}; }
  TESSERA_DEVICE Complex operator*(Real s) const { return {re * s, im * s}; }
  TESSERA_DEVICE Complex operator*(Complex b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  // Written out, so that each product is one fused multiply-add.
  TESSERA_DEVICE void add(Complex a, Real s) { *this = {re + a.re * s, im + a.im * s}; }
  TESSERA_DEVICE void add(Complex a, Complex b) {
    *this = {re + a.re * b.re - a.im * b.im, im + a.re * b.im + a.im * b.re};
  }
};

template <class Real>
TESSERA_DEVICE Real dot(Complex<Real> a, Complex<Real> b) {
  return a.re * b.re + a.im * b.im;
}

// Two complex numbers that move in one access.
template <class Real>
struct alignas(16) ComplexPair {
  Complex<Real> first, second;

  TESSERA_DEVICE void add(const ComplexPair& other, Real s) {
    first.add(other.first, s);
    second.add(other.second, s);
  }
};

// A neighbour's place on the 3-sphere, and its weight in the density.
template <class Real>
class SpherePoint {
 public:
  TESSERA_DEVICE SpherePoint(Vec3<Real> d, const Kind<Real>& kind, Real pole_distance)
      : angle_rate_(kind.angle_rate) {
    const Real r = std::sqrt(norm_sq(d));
    inverse_ = 1 / r;
    direction_ = d * inverse_;
    const Real angle = (r - pole_distance) * angle_rate_;
    sine_ = std::sin(angle);
    // Outside 0 to pi, the CPU takes the opposite point.
    cosine_ = sine_ < 0 ? -std::cos(angle) : std::cos(angle);
    sine_ = std::fabs(sine_);

    const Real phase = max(r - pole_distance, Real{0}) * kind.fade_rate;
    const Real root = std::cos(phase);
    weight_ = kind.weight * root * root;
    weight_slope_ = -2 * kind.weight * kind.fade_rate * root * std::sin(phase);
    if (r < kind.inner_middle + kind.inner_half_width) fade_inside(r, kind);
  }

  TESSERA_DEVICE Real weight() const { return weight_; }

  // The numbers a and b.
  TESSERA_DEVICE ComplexPair<Real> place() const {
    const Vec3<Real> v = direction_ * sine_;
    return {{cosine_, -v.z}, {v.y, -v.x}};
  }

  // Of the weight times a function with this value and these derivatives by a and b.
  TESSERA_DEVICE Vec3<Real> gradient(Real value, Complex<Real> by_a, Complex<Real> by_b) const {
    const Vec3<Real> by_vector{-by_b.im, by_b.re, -by_a.im};
    const Real outward = tessera::dot(by_vector, direction_);
    const Real by_angle = cosine_ * outward - sine_ * by_a.re;
    return direction_ * (weight_ * by_angle * angle_rate_ + weight_slope_ * value) +
           (by_vector - direction_ * outward) * (weight_ * sine_ * inverse_);
  }

 private:
  TESSERA_DEVICE void fade_inside(Real r, const Kind<Real>& kind) {
    const Real depth = r - (kind.inner_middle - kind.inner_half_width);
    const Real rate = depth > 0 ? static_cast<Real>(pi / 4) / kind.inner_half_width : 0;
    const Real root = std::sin(depth * rate);
    weight_slope_ = root * (weight_slope_ * root + 2 * weight_ * rate * std::cos(depth * rate));
    weight_ *= root * root;
  }

  Real angle_rate_, inverse_;
  Vec3<Real> direction_;
  Real sine_, cosine_;
  Real weight_, weight_slope_;
};

// The Jacobi polynomials of one chain at one point, from degree zero on.
template <class Real>
struct Polynomial {
  Real value = 1, last = 0;
  Real slope = 0, last_slope = 0;

  TESSERA_DEVICE void advance(Real y, Recurrence<Real> step) {
    const Real shifted = y - step.shift;
    *this = {shifted * value - step.back * last, value,
             value + shifted * slope - step.back * last_slope, slope};
  }
};

// The powers of a complex number, from the zeroth on.
template <class Real>
struct Power {
  Complex<Real> value{1, 0}, slope{0, 0};
  Real exponent = 0;

  TESSERA_DEVICE void advance(Complex<Real> base) {
    *this = {value * base, value * (exponent + 1), exponent + 1};
  }
};

template <class Real>
TESSERA_DEVICE Complex<Real> power(Complex<Real> base, unsigned exponent) {
  Complex<Real> value = select(exponent % 2 == 1, base, {1, 0});
#pragma unroll
  for (unsigned bit = 2; bit <= max_band_limit; bit *= 2) {
    if (bit > exponent) break;
    base = base * base;
    if ((exponent & bit) != 0) value = value * base;
  }
  return value;
}

// The gradient by a neighbour's position of its harmonics, each times its adjoint. The sum is a
// polynomial in a and b, so it is differentiated once, and no harmonic is on its own.
template <class Real, class Adjoints>
TESSERA_DEVICE Vec3<Real> contracted_gradient(const SpherePoint<Real>& point, int band_limit,
                                              const Recurrence<Real>* recurrences,
                                              const Adjoints& adjoints) {
  const auto [a, b] = point.place();
  const Real y = dot(b, b);
  Real value = 0;
  Real by_y = 0;
  Complex<Real> by_a{}, by_b{};
  Power<Real> of_a;
  int harmonic = 0;
#pragma unroll 1
  for (int room = band_limit; room >= 0; --room, of_a.advance(a)) {
    // What multiplies this power of a, and its derivatives by y, by b and by b's conjugate.
    Complex<Real> sum{}, sum_by_y{}, sum_by_b{}, sum_by_conjugate{};
    Power<Real> of_b;
#pragma unroll 1
    for (int left = room; left >= 0; --left, of_b.advance(b)) {
      ComplexPair<Real> chain = adjoints[harmonic++];
      if (left >= 2) {
        ComplexPair<Real> chain_by_y{};
        Polynomial<Real> polynomial;
#pragma unroll 1
        for (int degrees = left / 2; degrees > 0; --degrees, ++harmonic) {
          const ComplexPair<Real> adjoint = adjoints[harmonic];
          polynomial.advance(y, load(recurrences + harmonic));
          chain.add(adjoint, polynomial.value);
          chain_by_y.add(adjoint, polynomial.slope);
        }
        sum_by_y.add(chain_by_y.first, of_b.value.conjugate());
        sum_by_y.add(chain_by_y.second, of_b.value);
      }
      sum.add(chain.first, of_b.value.conjugate());
      sum.add(chain.second, of_b.value);
      sum_by_b.add(chain.first, of_b.slope.conjugate());
      sum_by_conjugate.add(chain.second, of_b.slope);
    }
    value += dot(sum, of_a.value);
    by_y += dot(sum_by_y, of_a.value);
    by_a.add(sum, of_a.slope.conjugate());
    by_b.add(sum_by_b, of_a.value.conjugate());
    by_b.add(sum_by_conjugate.conjugate(), of_a.value);
  }
  by_b.add(b, 2 * by_y);
  return point.gradient(value, by_a, by_b);
}

}  // namespace tessera::snap
