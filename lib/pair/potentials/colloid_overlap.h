#pragma once

#include "atoms/raise_halt.h"
#include "pair/potentials/colloid.h"

namespace tessera {

template <class Real>
TESSERA_DEVICE void Colloid<Real>::report_overlap() const {
  raise_halt(halt, HaltCause::overlapping_colloids);
}

}  // namespace tessera
