// Angles between links (the vectors between members), and between a link and a plane.
#pragma once

#include "lib/bonded/evaluator.h"

namespace tessera {

// A link as length and direction. Products of unit vectors fit a float in every unit system.
template <class Real>
struct Arm {
  Real inverse;
  Real length;
  Vec3<Real> unit;

  explicit TESSERA_DEVICE Arm(Vec3<Real> link)
      : inverse(inverse_sqrt(norm_sq(link))),
        length(norm_sq(link) * inverse),
        unit(link * inverse) {}
};

// The CPU's floor on the sine of an angle, and one for the styles in which it has none.
template <class Real>
inline constexpr Real least_angle_sine = 0.001;
template <class Real>
inline constexpr Real vanishing_sine = 1e-12;

// The angle between two unit vectors. Cross products keep their digits near a straight angle,
// where acos would not.
template <class Real>
class Bend {
 public:
  TESSERA_DEVICE Bend(Vec3<Real> first, Vec3<Real> last)
      : first_(first), last_(last), normal_(cross(first, last)) {}

  TESSERA_DEVICE Real cosine() const { return dot(first_, last_); }
  TESSERA_DEVICE Real sine() const { return std::sqrt(norm_sq(normal_)); }
  TESSERA_DEVICE Real angle() const { return std::atan2(sine(), cosine()); }

  // Turns a derivative by the angle into one by the cosine.
  TESSERA_DEVICE Real by_cosine(Real by_angle, Real least_sine) const {
    return -by_angle / max(sine(), least_sine);
  }
  // The cosine's derivatives by the two unit vectors, at right angles to each.
  TESSERA_DEVICE Vec3<Real> by_first() const { return cross(normal_, first_); }
  TESSERA_DEVICE Vec3<Real> by_last() const { return cross(last_, normal_); }

 private:
  Vec3<Real> first_, last_, normal_;
};

// The angle at member 1 between members 0 and 2.
template <class Real>
struct Corner {
  Arm<Real> first, last;
  Bend<Real> bend;

  explicit TESSERA_DEVICE Corner(const Vec3<Real> (&at)[3])
      : first(-at[1]), last(at[2] - at[1]), bend(first.unit, last.unit) {}

  TESSERA_DEVICE Bonded<Real, 3> forces_by_angle(Real energy, Real by_angle) const {
    return forces(energy, bend.by_cosine(by_angle, least_angle_sine<Real>));
  }

  TESSERA_DEVICE Bonded<Real, 3> forces(Real energy, Real by_cosine) const {
    const Vec3<Real> on_first = bend.by_first() * (-by_cosine * first.inverse);
    const Vec3<Real> on_last = bend.by_last() * (-by_cosine * last.inverse);
    return {{on_first, -(on_first + on_last), on_last}, energy};
  }
};

// The angle by which `lifted` rises out of the plane of `first` and `second`. The lengths of
// `lifted` and of the normal count as at least `least`.
template <class Real>
struct Elevation {
  Vec3<Real> normal;
  Real sine;
  Vec3<Real> by_first, by_second, by_lifted;  // the sine's derivatives

  TESSERA_DEVICE Elevation(Vec3<Real> first, Vec3<Real> second, Vec3<Real> lifted, Real least)
      : normal(cross(first, second)) {
    const Real normal_inverse = inverse_sqrt(max(norm_sq(normal), square(least)));
    const Real lifted_inverse = inverse_sqrt(max(norm_sq(lifted), square(least)));
    normal = normal * normal_inverse;
    lifted = lifted * lifted_inverse;
    sine = clamp<Real>(dot(normal, lifted), -1, 1);
    const Vec3<Real> by_normal = (lifted - normal * sine) * normal_inverse;
    by_first = cross(second, by_normal);
    by_second = cross(by_normal, first);
    by_lifted = (normal - lifted * sine) * lifted_inverse;
  }
};

}  // namespace tessera
