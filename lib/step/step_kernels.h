// The small kernels of a step that belong to no force and no fix.
#pragma once

#include "lib/atoms/system.h"
#include "lib/force/sums.h"
#include "lib/step/rebuild_schedule.h"

namespace tessera {

// Clears `count` accumulators, and advances the device's clock by `steps`.
void clear_and_advance(Stream& stream, const System& system, Accumulator* accumulators, int count,
                       int steps);

// Clears the rates at which a fluid's density and heat change, if the atoms have them.
void clear_fluid_rates(Stream& stream, const System& system);

// These interrupt the step. The first does so in any case.
void interrupt_for(InterruptCause cause, Stream& stream, const System& system);
// In mixed precision, if a force is too large for a float, or nearly so.
void check_float_range(Stream& stream, const System& system);
// When LAMMPS would rebuild its lists. It takes the motion of the box's corners off the skin: of
// two in an orthogonal box, of all eight in a triclinic one, and of none if no axis is periodic.
void check_distance_as_cpu(Stream& stream, const System& system, MovingBox box);

}  // namespace tessera
