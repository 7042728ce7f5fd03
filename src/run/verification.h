#pragma once

#include <functional>

#include "lammps.h"
#include "src/core/style_set.h"

namespace tessera {

// For `package gpu verify`. Stops with an ERROR if a style has no CPU result to compare with.
void require_verifiable_styles(LAMMPS_NS::LAMMPS* lmp, const StyleSet& styles);

// Evaluates the /gpu styles on the device and as their CPU classes, and logs the differences.
// LAMMPS's lists must be new. It leaves forces and tallies to be computed again.
void verify_styles(LAMMPS_NS::LAMMPS* lmp, const StyleSet& styles,
                   const std::function<void()>& clear_forces);

}  // namespace tessera
