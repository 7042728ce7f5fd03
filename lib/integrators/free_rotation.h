#pragma once

#include <cmath>

#include "lib/atoms/rotor.h"

namespace tessera {

// Rotates a body with a constant angular momentum, by either of the CPU's two schemes. Rigid bodies
// and ellipsoids use it.
struct FreeRotation {
  Vec3d angular_momentum;  // in the lab frame
  Vec3d inertia;           // the body does not turn about an axis that has none

  struct Result {
    Quaternion orientation;
    Vec3d spin;
  };

  TESSERA_HOST_DEVICE Vec3d spin(const Quaternion& orientation) const {
    const Frame<double> axes = orientation.frame();
    const Vec3d momentum = axes.to_body(angular_momentum);
    return axes.to_lab({rate(momentum, 0), rate(momentum, 1), rate(momentum, 2)});
  }

  // Richardson extrapolation from one Euler step and two of half the length. The spin is that of
  // the midpoint.
  TESSERA_HOST_DEVICE Result by_extrapolation(const Quaternion& start, double time) const {
    const auto change = [](const Quaternion& at, Vec3d spin) {
      return Quaternion{-dot(spin, at.v), spin * at.w + cross(spin, at.v)} * 0.5;
    };
    const Quaternion first_change = change(start, spin(start));
    const Quaternion whole = (start + first_change * time).normalized();
    const Quaternion half = (start + first_change * (time / 2)).normalized();
    const Vec3d midway = spin(half);
    const Quaternion halves = (half + change(half, midway) * (time / 2)).normalized();
    return {(halves * 2 + whole * -1).normalized(), midway};
  }

  // Exact turns about one principal axis after another (Miller and others, 2002).
  TESSERA_HOST_DEVICE Result by_splitting(Quaternion at, double time) const {
    Vec3d momentum = at.frame().to_body(angular_momentum);
    turn_about<2>(time / 2, at, momentum);
    turn_about<1>(time / 2, at, momentum);
    turn_about<0>(time, at, momentum);
    turn_about<1>(time / 2, at, momentum);
    turn_about<2>(time / 2, at, momentum);
    at = at.normalized();
    return {at, spin(at)};
  }

 private:
  TESSERA_HOST_DEVICE double rate(Vec3d body_momentum, int axis) const {
    return inertia[axis] > 0 ? body_momentum[axis] / inertia[axis] : 0;
  }

  template <int axis>
  TESSERA_HOST_DEVICE void turn_about(double time, Quaternion& at, Vec3d& body_momentum) const {
    constexpr int next = (axis + 1) % 3;
    constexpr int last = (axis + 2) % 3;
    const double half_angle = rate(body_momentum, axis) * time / 2;
    const double c = std::cos(half_angle);
    const double s = std::sin(half_angle);
    const auto turn_back = [](Vec3d& v, double cosine, double sine) {
      const Vec3d old = v;
      v.set(next, cosine * old[next] + sine * old[last]);
      v.set(last, cosine * old[last] - sine * old[next]);
    };
    const double along = at.v[axis];
    at.v.set(axis, c * along + s * at.w);
    at.w = c * at.w - s * along;
    turn_back(at.v, c, s);
    turn_back(body_momentum, 1 - 2 * s * s, 2 * s * c);
  }
};

}  // namespace tessera
