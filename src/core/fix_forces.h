#pragma once

#include "src/core/force_style.h"

namespace tessera {

// Forces of a fix that a resident step computes beside the force styles'. Their tallies count as
// the fix's.
class FixForces : public ForceStyle {
 protected:
  using ForceStyle::ForceStyle;
  ~FixForces() = default;
};

}  // namespace tessera
