#pragma once

#include "lib/atoms/box_motion.h"

namespace tessera {

// The SLLOD equations of motion in a flowing box (Evans and Morriss, 1984), split as on the CPU.
// The atom kernels of NoseHoover call it.
struct Sllod {
  enum class Scheme : int { none, legacy, reversible };

  Scheme scheme;
  bool proper;    // p-SLLOD
  bool peculiar;  // stored velocities are relative to the flow
  const Flow* flow;

  // The legacy scheme's change of a thermal velocity in half a step.
  TESSERA_HOST_DEVICE Vec3d legacy_push(const Box& box, Vec3d velocity, Vec3d thermal,
                                        double dt) const {
    if (proper) thermal = velocity;
    return flow->gradient(box) * thermal * (-dt / 2);
  }

  // The reversible scheme's drift, with half a step of the flow on either side.
  TESSERA_HOST_DEVICE void drift(const Box& box, double dt, Vec3d& x, Vec3d& v) const {
    const double half = dt / 2;
    const Triangular g = flow->gradient(box);
    const Vec3d rates = g.diagonal();
    const Vec3d growth{std::exp(g.xx * half), std::exp(g.yy * half), std::exp(g.zz * half)};
    const Vec3d decay{1 / growth.x, 1 / growth.y, 1 / growth.z};
    const Vec3d pull = rates * rates * (proper ? half : 0);
    // The box stretches about its middle, and shears about its lower faces.
    const Vec3d middle = box.lo + box.cell.diagonal() * 0.5;
    const Vec3d next_lo = middle + (box.lo - middle) * growth * growth;
    const auto kick_x = [&] { v.x -= half * (g.xy * v.y + g.xz * v.z) + pull.x * x.x; };
    const auto kick_y = [&] { v.y -= half * g.yz * v.z + pull.y * x.y; };
    const auto kick_z = [&] { v.z -= pull.z * x.z; };
    const auto x_shear = [&](Vec3d lo) { return g.xy * (x.y - lo.y) + g.xz * (x.z - lo.z); };
    const auto y_shear = [&](Vec3d lo) { return g.yz * (x.z - lo.z); };

    if (!peculiar) v -= flow->at(box, x);
    kick_z();
    kick_y();
    kick_x();
    v = v * decay;
    x.y += half * y_shear(box.lo);
    x.x += half * x_shear(box.lo);
    x = middle + ((x - middle) * growth + v * dt) * growth;
    x.x += half * x_shear(next_lo);
    x.y += half * y_shear(next_lo);
    v = v * decay;
    kick_x();
    kick_y();
    kick_z();
    if (!peculiar) v += (x - middle) * rates + Vec3d{x_shear(next_lo), y_shear(next_lo), 0};
  }
};

}  // namespace tessera
