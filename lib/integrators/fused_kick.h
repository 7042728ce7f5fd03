#pragma once

#include <optional>
#include <vector>

#include "lib/baths/langevin.h"
#include "lib/integrators/velocity_verlet.h"

namespace tessera {

// Joins two steps of velocity Verlet when the first does not report. One kernel adds a Langevin
// bath's forces, makes both half kicks and drifts, so an atom's state is read and written once.
struct FusedKick {
  VelocityVerlet* integrator;
  Langevin* bath;  // may be null

  // Returns nothing if any other action comes between the two kicks.
  static std::optional<FusedKick> among(const std::vector<StepAction*>& actions);

  // Queue it in the second step. With `refresh`, it also does the work of PairAtoms::refresh() for
  // Part::interior.
  void enqueue(Stream& stream, const System& system, std::optional<SkinTest> refresh) const;
};

}  // namespace tessera
