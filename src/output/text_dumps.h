#pragma once

#include "lammps.h"

namespace tessera {

// From now on, new dumps of style atom, custom and xyz format their text on all of the rank's
// cores. LAMMPS gives dumps no suffix, so these take the plain names.
void use_threaded_text_dumps(LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
