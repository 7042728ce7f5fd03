#pragma once

#include "lib/force/run_sum.h"

namespace tessera {

template <class Real>
struct ForceTorque {
  Vec3<Real> force;
  Vec3<Real> torque;

  TESSERA_DEVICE void operator+=(const ForceTorque& other) {
    force += other.force;
    torque += other.torque;
  }
};

}  // namespace tessera
