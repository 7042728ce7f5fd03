#include "src/core/registry.h"

#include "fix_rigid_nph.h"
#include "fix_rigid_nph_small.h"
#include "fix_rigid_npt.h"
#include "fix_rigid_npt_small.h"
#include "fix_rigid_nve.h"
#include "fix_rigid_nve_small.h"
#include "fix_rigid_nvt.h"
#include "fix_rigid_nvt_small.h"
#include "src/styles/fix/rigid/large_bodies.h"
#include "src/styles/fix/rigid/nose_hoover_bodies.h"
#include "src/styles/fix/rigid/small_bodies.h"

namespace tessera {

void add_rigid_styles(Registry& registry) {
  using namespace LAMMPS_NS;
  registry.fix<LargeBodies<FixRigid>>("rigid/gpu");
  registry.fix<NoseHooverBodies<LargeBodies<FixRigidNPH>>>("rigid/nph/gpu");
  registry.fix<NoseHooverBodies<LargeBodies<FixRigidNPT>>>("rigid/npt/gpu");
  registry.fix<NoseHooverBodies<LargeBodies<FixRigidNVE>>>("rigid/nve/gpu");
  registry.fix<NoseHooverBodies<LargeBodies<FixRigidNVT>>>("rigid/nvt/gpu");
  registry.fix<SmallBodies<FixRigidSmall>>("rigid/small/gpu");
  registry.fix<NoseHooverBodies<SmallBodies<FixRigidNPHSmall>>>("rigid/nph/small/gpu");
  registry.fix<NoseHooverBodies<SmallBodies<FixRigidNPTSmall>>>("rigid/npt/small/gpu");
  registry.fix<NoseHooverBodies<SmallBodies<FixRigidNVESmall>>>("rigid/nve/small/gpu");
  registry.fix<NoseHooverBodies<SmallBodies<FixRigidNVTSmall>>>("rigid/nvt/small/gpu");
}

}  // namespace tessera
