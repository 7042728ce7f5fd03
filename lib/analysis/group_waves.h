#pragma once

#include "lib/analysis/group_charges.h"
#include "lib/kspace/waves.h"
#include "lib/runtime/fft.h"

namespace tessera {

// The Ewald sum between two groups, for compute group/group, from the structure factors of each. It
// has tables of its own, in double, and leaves those of the forces alone.
class GroupWaves {
 public:
  explicit GroupWaves(System& system)
      : system_(system),
        row_lengths_(system.device, "analysis"),
        phases_(system.device, "analysis"),
        structures_(system.device, "analysis"),
        sums_(system) {}

  // The energy is half of that between the two, as LAMMPS's kspace styles give it. Blocks, on all
  // ranks together.
  GroupInteraction interaction(const EwaldSettings& settings, const GroupCharges& charges);

 private:
  System& system_;
  Buffer<int> row_lengths_;
  Buffer<Complex<double>> phases_;
  Buffer<double> structures_;
  AnalysisSums sums_;
};

}  // namespace tessera
