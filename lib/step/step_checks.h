// Checks that only some runs need. Each is a kernel of its own, which halts the step.
#pragma once

#include "atoms/system.h"

namespace tessera {

// In mixed precision, halts if a force is too large for a float, or nearly so.
void check_float_range(Stream& stream, const System& system);

// Halts when LAMMPS would rebuild its lists. It takes the motion of the box's corners off the skin:
// of two in an orthogonal box, and of all eight in a triclinic one.
void check_distance_as_cpu(Stream& stream, const System& system, bool triclinic);

}  // namespace tessera
