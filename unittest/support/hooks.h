#pragma once

#include "lib/runtime/tuning.h"

namespace LAMMPS_NS {
class LAMMPS;
}

namespace tessera::test {

// Reaches into the plugin's context, if there is one. It forces these choices, and has the host's
// atoms poisoned whenever they go stale, so that code which reads more than it has declared gets
// NaNs.
void install_hooks(LAMMPS_NS::LAMMPS& lmp, const tuning::Choices& choices);

}  // namespace tessera::test
