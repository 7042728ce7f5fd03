#pragma once

#include <cstdint>
#include <type_traits>

#include "lib/atoms/box_motion.h"
#include "lib/atoms/shape.h"
#include "lib/observe/bins.h"

namespace tessera {

// Takes the place of Bias in kernels when the whole velocity is thermal.
struct NoBias {
  static constexpr bool exists = false;

  TESSERA_HOST_DEVICE Vec3d thermal(int /*atom*/, const Vec3d& /*position*/, Vec3d velocity) const {
    return velocity;
  }
};

// A streaming velocity that changes linearly along one axis, and is constant beyond both ends.
struct VelocityRamp {
  int axis = -1;  // -1 for none
  double start = 0, length = 0;
  Vec3d at_start{}, rise{};

  TESSERA_HOST_DEVICE Vec3d at(const Vec3d& position) const {
    return at_start + rise * std::fmin(std::fmax((position[axis] - start) / length, 0.0), 1.0);
  }
};

// The velocity of the centre of mass of the atoms in a bin.
struct alignas(16) BinVelocity {
  Vec3d velocity;
  std::int64_t step;  // on which it was measured
};

// Splits a velocity into a thermal part, which a thermostat measures and changes, and a rest that
// it leaves alone. With the default values the whole velocity is thermal.
struct Bias {
  static constexpr bool exists = true;

  const Flow* flow = nullptr;  // on the device
  bool removes_drift = false;  // the centre of mass's velocity, relative to the flow
  double stated_mass = 0;      // what the momentum is divided by; 0 for the group's own
  Vec3d kept{1, 1, 1};         // 1 for each thermal component
  Shape region{};              // no atom outside has a thermal part
  VelocityRamp ramp{};
  Vec3d binned{};  // 1 for each component from which a bin's velocity is removed

  // A thermometer sets these.
  const Box* box = nullptr;
  const Vec3d* drift = nullptr;      // at its last reading
  const int* bin_of_atom = nullptr;  // likewise; null without bins
  const BinVelocity* bins = nullptr;

  bool has_profile() const { return ramp.axis >= 0 || bins != nullptr; }

  TESSERA_HOST_DEVICE bool counts(const Vec3d& position) const { return region.contains(position); }
  TESSERA_HOST_DEVICE Vec3d thermal_and_drift(const Vec3d& position, Vec3d velocity) const {
    if (flow != nullptr) velocity -= flow->at(*box, position);
    return velocity * kept;
  }
  TESSERA_HOST_DEVICE Vec3d thermal(int /*atom*/, const Vec3d& position, Vec3d velocity) const {
    if (!counts(position)) return {};
    velocity = thermal_and_drift(position, velocity);
    if (removes_drift) velocity -= *drift;
    return velocity;
  }
};

// Takes the place of a Bias with a ramp or bins in kernels, so that the others do not pay for them.
struct ProfileBias : Bias {
  TESSERA_HOST_DEVICE bool counts(const Vec3d& /*position*/) const { return true; }
  TESSERA_HOST_DEVICE Vec3d thermal_and_drift(const Vec3d& position, Vec3d velocity) const {
    if (flow != nullptr) velocity -= flow->at(*box, position);
    if (ramp.axis >= 0) velocity -= ramp.at(position);
    return velocity;
  }
  TESSERA_HOST_DEVICE Vec3d thermal(int atom, const Vec3d& position, Vec3d velocity) const {
    velocity = thermal_and_drift(position, velocity);
    const int bin = bins != nullptr ? bin_of_atom[atom] : no_bin;
    if (bin != no_bin) velocity -= bins[bin].velocity * binned;
    return velocity;
  }
};

// The velocity after `change` has been applied to its thermal part.
template <class AnyBias, class Change>
TESSERA_HOST_DEVICE Vec3d change_thermal(const AnyBias& bias, int atom, const Vec3d& position,
                                         Vec3d velocity, Change change) {
  const Vec3d part = bias.thermal(atom, position, velocity);
  if constexpr (AnyBias::exists) return (velocity - part) + change(part);
  return change(part);
}

// Whether BinVelocities sums the temperature, in the place of the kernels of a thermometer.
template <class AnyBias>
TESSERA_HOST_DEVICE bool has_bins(const AnyBias& bias) {
  if constexpr (std::is_same_v<AnyBias, ProfileBias>) return bias.bins != nullptr;
  return false;
}

}  // namespace tessera
