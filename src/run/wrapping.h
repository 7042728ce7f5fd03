#pragma once

#include "lammps.h"
#include "src/output/host_readers.h"

namespace tessera {

// Whether the results of a run, other than wrapped coordinates themselves, may depend on the steps
// on which atoms are wrapped into the box. Whatever is not known counts as if they did.
bool wrapping_matters(LAMMPS_NS::LAMMPS& lmp, const HostReaders& readers);

}  // namespace tessera
