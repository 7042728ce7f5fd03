#include "fix_wall_colloid.h"
#include "src/core/registry.h"
#include "src/styles/fix/plane_wall_fix.h"

namespace tessera {

namespace {

struct WallColloidGPU final : FlatWallFix<LAMMPS_NS::FixWallColloid, ColloidWall> {
  using FlatWallFix::FlatWallFix;

  ColloidWall potential(int wall) const override {
    return {epsilon[wall], sigma[wall], cutoff[wall]};
  }
};

}  // namespace

void add_colloid_wall(Registry& registry) { registry.fix<WallColloidGPU>("wall/colloid/gpu"); }

}  // namespace tessera
