#pragma once

#include "lib/atoms/raise_interrupt.h"
#include "lib/pair/potentials/colloid.h"

namespace tessera {

template <class Real>
TESSERA_DEVICE void Colloid<Real>::report_overlap() const {
  raise_interrupt(interrupt, InterruptCause::overlapping_colloids);
}

}  // namespace tessera
