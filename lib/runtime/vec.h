// Small value types shared by host and kernel code.
#pragma once

#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define TESSERA_DEVICE __device__ __forceinline__
#define TESSERA_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define TESSERA_DEVICE inline
#define TESSERA_HOST_DEVICE inline
#endif

namespace tessera {

inline constexpr double pi = 3.14159265358979323846;

template <class T>
TESSERA_HOST_DEVICE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
TESSERA_HOST_DEVICE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

template <class T>
TESSERA_HOST_DEVICE constexpr T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

template <class T>
TESSERA_HOST_DEVICE constexpr T square(T value) {
  return value * value;
}

template <class T>
TESSERA_HOST_DEVICE constexpr T divide_up(T count, T group) {
  return (count + group - 1) / group;
}

TESSERA_HOST_DEVICE constexpr int modulo(int value, int period) {
  const int rest = value % period;
  return rest < 0 ? rest + period : rest;
}

// How many bits hold every value below `count`.
constexpr int bits_for(std::int64_t count) {
  int bits = 0;
  while ((std::int64_t{1} << bits) < count) ++bits;
  return bits;
}

template <class T>
struct Vec3 {
  T x, y, z;

  // A select, so that a run-time axis does not push the vector into local memory.
  TESSERA_HOST_DEVICE T operator[](int axis) const {
    return axis == 0 ? +x : (axis == 1 ? +y : +z);
  }
  TESSERA_HOST_DEVICE void set(int axis, T value) {
    *this = {axis == 0 ? value : x, axis == 1 ? value : y, axis == 2 ? value : z};
  }

  template <class U>
  TESSERA_HOST_DEVICE Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  TESSERA_HOST_DEVICE Vec3 operator-() const { return {-x, -y, -z}; }
  TESSERA_HOST_DEVICE Vec3 operator+(Vec3 b) const { return {x + b.x, y + b.y, z + b.z}; }
  TESSERA_HOST_DEVICE Vec3 operator-(Vec3 b) const { return {x - b.x, y - b.y, z - b.z}; }
  TESSERA_HOST_DEVICE Vec3 operator*(Vec3 b) const { return {x * b.x, y * b.y, z * b.z}; }
  TESSERA_HOST_DEVICE Vec3 operator*(T s) const { return {x * s, y * s, z * s}; }
  TESSERA_HOST_DEVICE void operator+=(Vec3 b) { *this = *this + b; }
  TESSERA_HOST_DEVICE void operator-=(Vec3 b) { *this = *this - b; }
  TESSERA_HOST_DEVICE bool operator==(Vec3 b) const { return x == b.x && y == b.y && z == b.z; }
  TESSERA_HOST_DEVICE bool operator!=(Vec3 b) const { return !(*this == b); }
};

using Vec3d = Vec3<double>;
using Vec3f = Vec3<float>;
using Vec3i = Vec3<int>;

template <class T>
TESSERA_HOST_DEVICE T dot(Vec3<T> a, Vec3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
TESSERA_HOST_DEVICE T norm_sq(Vec3<T> a) {
  return dot(a, a);
}

template <class T>
TESSERA_HOST_DEVICE Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
TESSERA_HOST_DEVICE Vec3<T> min(Vec3<T> a, Vec3<T> b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
TESSERA_HOST_DEVICE Vec3<T> max(Vec3<T> a, Vec3<T> b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

TESSERA_HOST_DEVICE Vec3i modulo(Vec3i value, Vec3i period) {
  return {modulo(value.x, period.x), modulo(value.y, period.y), modulo(value.z, period.z)};
}

// A vector and a scalar, aligned to move in 16-byte accesses.
template <class T>
struct alignas(16) Vec4 {
  Vec3<T> xyz;
  T w;
};

// A symmetric tensor, in LAMMPS's order.
template <class T>
struct Tensor {
  T xx, yy, zz, xy, xz, yz;

  template <class U>
  TESSERA_HOST_DEVICE Tensor<U> as() const {
    return {static_cast<U>(xx), static_cast<U>(yy), static_cast<U>(zz),
            static_cast<U>(xy), static_cast<U>(xz), static_cast<U>(yz)};
  }

  TESSERA_HOST_DEVICE Tensor operator+(const Tensor& b) const {
    return {xx + b.xx, yy + b.yy, zz + b.zz, xy + b.xy, xz + b.xz, yz + b.yz};
  }
  TESSERA_HOST_DEVICE Tensor operator*(T s) const {
    return {xx * s, yy * s, zz * s, xy * s, xz * s, yz * s};
  }
  TESSERA_HOST_DEVICE void operator+=(const Tensor& b) { *this = *this + b; }
  TESSERA_HOST_DEVICE T trace() const { return xx + yy + zz; }
};

template <class T>
TESSERA_HOST_DEVICE Tensor<T> outer(Vec3<T> a, Vec3<T> b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z, a.x * b.y, a.x * b.z, a.y * b.z};
}

}  // namespace tessera
