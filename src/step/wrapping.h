#pragma once

#include "lammps.h"
#include "step/host_visits.h"

namespace tessera {

// Whether the results of a run, other than wrapped coordinates themselves, may depend on the steps
// on which atoms are wrapped into the box. Whatever is not known counts as if they did.
bool wrapping_matters(LAMMPS_NS::LAMMPS& lmp, const HostVisits& visits);

}  // namespace tessera
