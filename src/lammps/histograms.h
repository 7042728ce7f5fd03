// Fix ave/histo and ave/histo/weight, with their per-atom inputs binned on the device.
#pragma once

#include <functional>
#include <optional>

#include "fix.h"
#include "lib/observe/histogram.h"
#include "lib/observe/sampler.h"
#include "src/lammps/atom_quantity.h"

namespace tessera {

// What the fix bins, and then any weight. Nothing for any other fix, or if only the host can.
std::optional<AtomQuantities> histogram_inputs(const LAMMPS_NS::Fix& fix);

// The fix's end_of_step(). `evaluate` gives the values of its inputs.
void average_histogram(LAMMPS_NS::Fix& fix, Histogram& histogram, Sampler& sampler,
                       const std::function<std::vector<AtomValue>()>& evaluate);

// Runs the end_of_step() of fix ave/histo/weight on the host, around LAMMPS's misreadings.
void with_true_weights(LAMMPS_NS::Fix& weighted, const std::function<void()>& end_of_step);

}  // namespace tessera
