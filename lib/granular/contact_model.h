// The description of a contact between grains, or of a grain with a wall, and what it remembers.
#pragma once

#include "lib/runtime/intrinsics.h"
#include "lib/runtime/narrow.h"

namespace tessera {

// The choice of each force law, with the names of pair_style granular.
struct ContactLaws {
  enum class Normal : std::uint8_t { hooke, hertz, dmt, jkr };
  enum class Damping : std::uint8_t { velocity, mass_velocity, viscoelastic, tsuji };
  // As the contact turns, a classic spring is projected onto its plane, and the others are rotated.
  enum class Sliding : std::uint8_t { no_history, classic, displacement, force };
  enum class Twisting : std::uint8_t { none, sds, marshall };

  Normal normal;
  Damping damping;
  Sliding sliding;
  Twisting twisting;
  bool mindlin;   // the sliding stiffness grows with the contact's radius
  bool rescales;  // the sliding spring shrinks with that radius
  bool rolls;
  bool limits_damping;
  bool synchronized;     // the normal is that of half a step ago, like the velocities
  bool acts_in_overlap;  // friction acts in the middle of the overlap, and not on the surface

  // Whether it needs no more than the gran/* styles do.
  bool is_classic() const {
    return normal <= Normal::hertz && damping != Damping::tsuji && sliding <= Sliding::classic &&
           twisting == Twisting::none && !rolls && !synchronized;
  }
};

// A spring, a dashpot and a slider.
template <class Real>
struct Friction {
  Real stiffness, damping, limit;
};

template <class Real>
struct ContactCoefficients {
  Real stiffness, damping;
  Real pull_off;  // a cohesive contact's pull-off force over its effective radius
  Real adhesion;  // JKR's (pi gamma / E)^(2/3)
  // The sliding dashpot is scaled as the normal one is.
  Friction<Real> sliding, rolling, twisting;

  // How far apart a JKR contact breaks.
  TESSERA_HOST_DEVICE Real breaking_gap(Real radius) const {
    return static_cast<Real>(0.5723571212766659) * adhesion * std::cbrt(radius);
  }
};

template <class Real>
struct ContactModel {
  ContactLaws laws;
  ContactCoefficients<Real> coefficients;

  bool operator==(const ContactModel& b) const {
    using Values = std::array<Real, sizeof(coefficients) / sizeof(Real)>;
    return std::memcmp(&laws, &b.laws, sizeof(laws)) == 0 &&
           bit_cast<Values>(coefficients) == bit_cast<Values>(b.coefficients);
  }
  template <class To>
  ContactModel<To> as() const {
    return {laws, narrow<ContactCoefficients<To>>(coefficients)};
  }
};

// The springs of one contact, as one of its two grains sees them. All is zero while they are apart.
template <class Real>
struct ContactHistory {
  static constexpr Real no_radius = -1;

  Vec4<Real> sliding;  // the spring, and the contact's last radius or no_radius
  Vec4<Real> turning;  // the rolling spring, and the twisting one

  TESSERA_HOST_DEVICE bool touches() const { return sliding.w != 0; }
};

// Where LAMMPS keeps each part of a contact's history among its `size` values.
struct HistoryLayout {
  static constexpr int absent = -1;
  int size = 0;
  int touch = absent;
  int sliding = absent;
  int radius = absent;
  int rolling = absent;
  int twisting = absent;

  // How many of the two vectors of a ContactHistory are in use.
  int vectors() const { return rolling != absent || twisting != absent ? 2 : min(size, 1); }

  TESSERA_HOST_DEVICE ContactHistory<double> read(const double* values) const {
    const auto scalar = [&](int at) { return at != absent ? values[at] : 0; };
    const auto vector = [&](int at) {
      return at != absent ? Vec3d{values[at], values[at + 1], values[at + 2]} : Vec3d{};
    };
    if (touch != absent && values[touch] == 0) return {};
    const double last = scalar(radius);
    return {{vector(sliding), last > 0 ? last : ContactHistory<double>::no_radius},
            {vector(rolling), scalar(twisting)}};
  }

  TESSERA_HOST_DEVICE void write(const ContactHistory<double>& history, double* values) const {
    for (int k = 0; k < size; ++k) values[k] = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (sliding != absent) values[sliding + axis] = history.sliding.xyz[axis];
      if (rolling != absent) values[rolling + axis] = history.turning.xyz[axis];
    }
    if (touch != absent) values[touch] = history.touches() ? 1 : 0;
    if (radius != absent) values[radius] = max(history.sliding.w, 0.0);
    if (twisting != absent) values[twisting] = history.turning.w;
  }
};

}  // namespace tessera
