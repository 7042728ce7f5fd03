#pragma once

#include "lammps.h"

namespace tessera {

// Does for the gz and zstd styles of the COMPRESS package what use_threaded_text_dumps() does.
void use_threaded_compressed_dumps(LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
