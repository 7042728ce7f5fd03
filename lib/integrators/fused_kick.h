#pragma once

#include <optional>
#include <vector>

#include "lib/baths/langevin.h"
#include "lib/integrators/velocity_verlet.h"

namespace tessera {

// Where the host does not look between two steps of velocity Verlet, one kernel makes the last kick
// of the first, with a bath's forces, and the kick and drift of the second.
struct FusedKick {
  VelocityVerlet* integrator;
  Langevin* bath;  // may be null

  // There is none if any other action comes between the two kicks.
  static std::optional<FusedKick> among(const std::vector<StepAction*>& actions);

  // The step log has the second step. With `refresh`, it also does the interior Part of
  // PairAtoms::refresh().
  void enqueue(Stream& stream, const System& system, std::optional<SkinTest> refresh) const;
};

}  // namespace tessera
