#pragma once

#include <memory>
#include <vector>

#include "lib/dpd/slot_motions.h"
#include "lib/pair/potential.h"

namespace tessera {

template <template <class> class Evaluator>
struct MesoParameters {
  std::vector<typename Evaluator<double>::Material> materials;         // for each type
  std::vector<typename Evaluator<double>::Coefficients> coefficients;  // types x types
};

// What the kernels read of their style whenever they are launched.
struct MesoSettings {
  SlotMotions* motions = nullptr;  // for an evaluator with noise
  // A density is set in these groups, on each multiple of the interval; never if that is zero.
  int groups = all_atoms;
  int interval = 1;
};

// Compiled for the evaluators at the end of meso_kernels.cu. `settings` must outlive the kernels.
template <template <class> class Evaluator>
std::unique_ptr<PairKernels> make_meso_kernels(System& system,
                                               const MesoParameters<Evaluator>& parameters,
                                               const MesoSettings& settings);

}  // namespace tessera
