#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "lib/dpd/slot_motions.h"
#include "lib/pair/potential.h"
#include "lib/pair/potentials/slater_coulomb.h"

namespace tessera {

struct DpdTypePair {
  double repulsion, friction, noise, cutoff;
  double coulomb_cutoff_sq;
};

// Dissipative particle dynamics (Groot and Warren, 1997), with or without smeared charges.
struct DpdParameters {
  int types;
  std::vector<DpdTypePair> pairs;  // types x types
  double coulomb_constant;
  std::optional<SlaterCoulomb<double>> coulomb;
};

// `motions` must outlive the kernels.
std::unique_ptr<PairKernels> make_dpd_kernels(System& system, const DpdParameters& parameters,
                                              SlotMotions& motions);

}  // namespace tessera
