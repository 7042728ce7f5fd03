#pragma once

#include "lammps.h"

namespace tessera {

// From now on, new dumps of style atom, custom and xyz are those of threaded_dump.h.
// LAMMPS gives dumps no suffix, so these take the plain names.
void use_threaded_text_dumps(LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
