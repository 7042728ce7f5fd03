// The angle between the planes of members 0-1-2 and 1-2-3, in the CPU's two treatments. They differ
// only where three members are almost in line, but there the CPU's forces depend on the choice.
#pragma once

#include "lib/bonded/potentials/angle_geometry.h"

namespace tessera {

// The three links as unit vectors, so that their products fit a float in every unit system.
template <class Real>
struct Links {
  Vec3<Real> first, middle, last;  // from 1 to 0, from 1 to 2, from 2 to 3
  Real first_inverse, middle_inverse, last_inverse;

  explicit TESSERA_DEVICE Links(const Vec3<Real> (&at)[4])
      : first(-at[1]),
        middle(at[2] - at[1]),
        last(at[3] - at[2]),
        first_inverse(normalize(first)),
        middle_inverse(normalize(middle)),
        last_inverse(normalize(last)) {}

  // From the derivatives of the energy by the three links.
  static TESSERA_DEVICE Bonded<Real, 4> forces(Vec3<Real> by_first, Vec3<Real> by_middle,
                                               Vec3<Real> by_last, Real energy) {
    return {{-by_first, by_first + by_middle, by_last - by_middle, -by_last}, energy};
  }

 private:
  static TESSERA_DEVICE Real normalize(Vec3<Real>& link) {
    const Real length_sq = norm_sq(link);
    const Real inverse = length_sq > 0 ? inverse_sqrt(length_sq) : 0;
    link = link * inverse;
    return inverse;
  }
};

// For an energy that is a function of the signed angle (Blondel and Karplus, 1996). Its cosine and
// sine are both zero unless the squared sines of both bond angles exceed `in_line`.
template <class Real>
class SignedTorsion {
 public:
  explicit TESSERA_DEVICE SignedTorsion(const Vec3<Real> (&at)[4], Real in_line = 0) : links_(at) {
    const Vec3<Real> first_normal = cross(links_.middle, links_.first);
    const Vec3<Real> last_normal = cross(links_.middle, links_.last);
    const Real first_scale = inverse_or_zero(first_normal, in_line);
    const Real last_scale = inverse_or_zero(last_normal, in_line);
    cosine_ = dot(first_normal, last_normal) * first_scale * last_scale;
    sine_ = dot(first_normal, links_.last) * first_scale * last_scale;
    first_turn_ = first_normal * -square(first_scale);
    last_turn_ = last_normal * square(last_scale);
  }

  TESSERA_DEVICE Real cosine() const { return cosine_; }
  TESSERA_DEVICE Real sine() const { return sine_; }
  // From 0 to 2 pi. With three members in line there is none, and the CPU takes a right one.
  TESSERA_DEVICE Real angle() const {
    const Real signed_angle = std::atan2(cosine_ == 0 && sine_ == 0 ? 1 : sine_, cosine_);
    return signed_angle < 0 ? signed_angle + static_cast<Real>(2 * pi) : signed_angle;
  }
  TESSERA_DEVICE const Links<Real>& links() const { return links_; }

  TESSERA_DEVICE Bonded<Real, 4> forces(Real energy, Real by_angle) const {
    const Vec3<Real> by_middle = first_turn_ * dot(links_.first, links_.middle) +
                                 last_turn_ * dot(links_.last, links_.middle);
    return Links<Real>::forces(first_turn_ * (by_angle * links_.first_inverse),
                               by_middle * (-by_angle * links_.middle_inverse),
                               last_turn_ * (by_angle * links_.last_inverse), energy);
  }

 private:
  static TESSERA_DEVICE Real inverse_or_zero(Vec3<Real> v, Real least_sq) {
    return norm_sq(v) > least_sq ? inverse_sqrt(norm_sq(v)) : 0;
  }

  Links<Real> links_;
  Real cosine_, sine_;
  Vec3<Real> first_turn_, last_turn_;
};

// The two bond angles of a torsion, for an energy that depends on them too.
template <class Real>
struct TorsionBends {
  Links<Real> links;
  Bend<Real> first, last;

  explicit TESSERA_DEVICE TorsionBends(const Links<Real>& of)
      : links(of), first(of.first, of.middle), last(-of.middle, of.last) {}

  // Takes the energy's derivatives by the two angles, and by the lengths of the three links.
  TESSERA_DEVICE void add_forces(Bonded<Real, 4>& result, Real by_first, Real by_last,
                                 Real least_sine, Vec3<Real> by_lengths = {}) const {
    const Real first_turn = first.by_cosine(by_first, least_sine);
    const Real last_turn = last.by_cosine(by_last, least_sine);
    result.pull(0, 1,
                links.first * by_lengths.x + first.by_first() * (first_turn * links.first_inverse));
    result.pull(
        2, 1,
        links.middle * by_lengths.y +
            (first.by_last() * first_turn - last.by_first() * last_turn) * links.middle_inverse);
    result.pull(3, 2,
                links.last * by_lengths.z + last.by_last() * (last_turn * links.last_inverse));
  }
};

// The floor on all sines in the class 2 styles and in table/cut: the CPU's, or one that is clear of
// a float's round-off. The CPU's improper has none, and divides by zero.
template <class Real>
inline constexpr Real least_class2_sine = std::is_same_v<Real, float> ? 1e-6 : 1e-7;

// For an energy that is a function of the cosine. The two bond angles' squared sines are kept above
// a floor.
template <class Real>
class CosineTorsion {
 public:
  TESSERA_DEVICE CosineTorsion(const Vec3<Real> (&at)[4], Real least_sine_sq)
      : links_(at),
        first_along_(dot(links_.first, links_.middle)),
        last_along_(dot(links_.last, links_.middle)),
        first_across_(across(links_.first)),
        last_across_(across(links_.last)),
        first_scale_(inverse_sqrt(max(norm_sq(first_across_), least_sine_sq))),
        last_scale_(inverse_sqrt(max(norm_sq(last_across_), least_sine_sq))),
        cosine_(clamp<Real>(dot(first_across_, last_across_) * first_scale_ * last_scale_, -1, 1)) {
  }

  TESSERA_DEVICE Real cosine() const { return cosine_; }

  TESSERA_DEVICE Bonded<Real, 4> forces(Real energy, Real by_cosine) const {
    const Real both = first_scale_ * last_scale_;
    const Vec3<Real> first = last_across_ * both - first_across_ * (cosine_ * square(first_scale_));
    const Vec3<Real> last = first_across_ * both - last_across_ * (cosine_ * square(last_scale_));
    // Zero unless a floor is in use, where it reproduces the CPU's force along the middle link.
    const Real floored = cosine_ * (norm_sq(first_across_) * square(first_scale_) +
                                    norm_sq(last_across_) * square(last_scale_)) -
                         2 * dot(first_across_, last_across_) * both;
    const Vec3<Real> middle = first * first_along_ + last * last_along_ + links_.middle * floored;
    return Links<Real>::forces(first * (by_cosine * links_.first_inverse),
                               middle * (-by_cosine * links_.middle_inverse),
                               last * (by_cosine * links_.last_inverse), energy);
  }

 private:
  // Subtracting the part along the middle link would leave round-off that the floor magnifies.
  TESSERA_DEVICE Vec3<Real> across(Vec3<Real> link) const {
    return cross(cross(links_.middle, link), links_.middle);
  }

  Links<Real> links_;
  Real first_along_, last_along_;
  Vec3<Real> first_across_, last_across_;
  Real first_scale_, last_scale_;
  Real cosine_;
};

}  // namespace tessera
