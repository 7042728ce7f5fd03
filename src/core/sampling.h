#pragma once

#include <vector>

#include "lib/observe/bin_sums.h"
#include "lib/observe/sampler.h"
#include "lib/step/force_set.h"
#include "src/core/device_fix.h"
#include "src/core/style_set.h"
#include "src/lammps/atom_quantity.h"

namespace tessera {

// Lets the computes and averaging fixes of a resident run sum over the atoms on the device. It owns
// the kernels' buffers, and finds the per-atom tallies that a compute asks for.
class Sampling {
 public:
  Sampling(LAMMPS_NS::LAMMPS* lmp, System& system, const ForceSet& forces, const StyleSet& styles)
      : sampler(system), bin_sums(system), lmp_(lmp), forces_(forces), styles_(styles) {}

  // The device has finished a step with these tallies.
  void start_step(Request tallied);
  // Gives each quantity its tallies, and has LAMMPS ask for them again when the reader is next due.
  std::vector<AtomValue> values_of(const AtomQuantities& quantities);

  Sampler sampler;
  BinSums bin_sums;

 private:
  const AtomSums* tallies_of(unsigned sources, bool energy);

  LAMMPS_NS::LAMMPS* lmp_;
  const ForceSet& forces_;
  const StyleSet& styles_;
  Request tallied_;
};

}  // namespace tessera
