#pragma once

#include <vector>

#include "fix.h"
#include "lammps.h"

namespace tessera {

// Tells verlet/gpu which steps of a resident run to offload, because a fix that has no editor, such
// as gcmc of molecules, changes the atoms inside them.
class HostSteps {
 public:
  // Taking the atoms to the host and back costs several offloaded steps.
  static constexpr int least_interval = 10;

  // Whether the fix is one of these, and acts seldom enough.
  static bool takes(const LAMMPS_NS::Fix& fix);

  explicit HostSteps(const LAMMPS_NS::LAMMPS& lmp);

  // The fixes for which the step is offloaded.
  std::vector<const LAMMPS_NS::Fix*> due_on(LAMMPS_NS::bigint step) const;

 private:
  std::vector<const LAMMPS_NS::Fix*> fixes_;
};

}  // namespace tessera
