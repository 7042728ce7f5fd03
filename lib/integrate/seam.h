#pragma once

#include <optional>
#include <vector>

#include "integrate/langevin.h"
#include "integrate/velocity_verlet.h"

namespace tessera {

// Where the host does not look between two steps of velocity Verlet, one kernel makes the last kick
// of the first, with a bath's forces, and the kick and drift of the second.
struct Seam {
  // Whether it also does the interior Part of PairAtoms::refresh(), and with `check`.
  enum class Refresh { none, unchecked, checked };

  VelocityVerlet* integrator;
  Langevin* bath;  // may be null

  // There is none if any other action comes between the two kicks.
  static std::optional<Seam> among(const std::vector<StepAction*>& actions);

  // The journal has the second step.
  void cross(Stream& stream, const System& system, Refresh refresh) const;
};

}  // namespace tessera
