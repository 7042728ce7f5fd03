#pragma once

#include "lib/atoms/box_motion.h"
#include "lib/atoms/shape.h"

namespace tessera {

// Takes the place of Bias in kernels when the whole velocity is thermal.
struct NoBias {
  static constexpr bool exists = false;

  TESSERA_HOST_DEVICE Vec3d thermal(const Vec3d& /*position*/, Vec3d velocity) const {
    return velocity;
  }
  template <class Change>
  TESSERA_HOST_DEVICE Vec3d change_thermal(const Vec3d& /*position*/, Vec3d velocity,
                                           Change change) const {
    return change(velocity);
  }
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

  // A thermometer sets these.
  const Box* box = nullptr;
  const Vec3d* drift = nullptr;  // at its last reading

  TESSERA_HOST_DEVICE Vec3d thermal_and_drift(const Vec3d& position, Vec3d velocity) const {
    if (flow != nullptr) velocity -= flow->at(*box, position);
    return velocity * kept;
  }
  TESSERA_HOST_DEVICE Vec3d thermal(const Vec3d& position, Vec3d velocity) const {
    if (!region.contains(position)) return {};
    velocity = thermal_and_drift(position, velocity);
    if (removes_drift) velocity -= *drift;
    return velocity;
  }
  template <class Change>
  TESSERA_HOST_DEVICE Vec3d change_thermal(const Vec3d& position, Vec3d velocity,
                                           Change change) const {
    const Vec3d part = thermal(position, velocity);
    return (velocity - part) + change(part);
  }
};

}  // namespace tessera
