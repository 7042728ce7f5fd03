#pragma once

#include "lib/runtime/vec.h"

namespace tessera {

// A particle's own three axes in the lab frame.
template <class Real>
struct Frame {
  Vec3<Real> x, y, z;

  TESSERA_HOST_DEVICE Vec3<Real> to_body(Vec3<Real> lab) const {
    return {dot(x, lab), dot(y, lab), dot(z, lab)};
  }
  TESSERA_HOST_DEVICE Vec3<Real> to_lab(Vec3<Real> body) const {
    return x * body.x + y * body.y + z * body.z;
  }
};

struct alignas(16) Quaternion {
  double w;
  Vec3d v;

  TESSERA_HOST_DEVICE Quaternion operator+(const Quaternion& b) const { return {w + b.w, v + b.v}; }
  TESSERA_HOST_DEVICE Quaternion operator*(double s) const { return {w * s, v * s}; }
  TESSERA_HOST_DEVICE Quaternion normalized() const {
    return *this * (1 / std::sqrt(w * w + norm_sq(v)));
  }

  TESSERA_HOST_DEVICE Frame<double> frame() const {
    const double along = w * w - norm_sq(v);
    const Vec3d twice = v * 2.0;
    return {twice * v.x + Vec3d{along, w * twice.z, -w * twice.y},
            twice * v.y + Vec3d{-w * twice.z, along, w * twice.x},
            twice * v.z + Vec3d{w * twice.y, -w * twice.x, along}};
  }
};

// The rotational state of one ellipsoid. A point particle among ellipsoids has a zero shape.
struct Rotor {
  Quaternion orientation;
  Vec3d angular_momentum;
  Vec3d torque;
  Vec3d shape;  // half axes

  TESSERA_HOST_DEVICE Vec3d inertia(double mass) const {
    const Vec3d sq = shape * shape;
    return Vec3d{sq.y + sq.z, sq.x + sq.z, sq.x + sq.y} * (0.2 * mass);
  }

  // The angular velocity in the body frame, for a particle oriented along `axes`.
  TESSERA_HOST_DEVICE Vec3d body_spin(const Frame<double>& axes, Vec3d inertia) const {
    const Vec3d momentum = axes.to_body(angular_momentum);
    const auto over = [](double value, double moment) { return moment > 0 ? value / moment : 0; };
    return {over(momentum.x, inertia.x), over(momentum.y, inertia.y), over(momentum.z, inertia.z)};
  }
};

// All atoms' rotors, with an array for each member, since most kernels touch only one or two.
struct Rotors {
  Quaternion* orientation;
  Vec3d* angular_momentum;
  Vec3d* torque;
  Vec3d* shape;

  TESSERA_HOST_DEVICE bool exist() const { return orientation != nullptr; }
  TESSERA_HOST_DEVICE Rotor get(int index) const {
    return {orientation[index], angular_momentum[index], torque[index], shape[index]};
  }
};

}  // namespace tessera
