#pragma once

#include <vector>

#include "lib/analysis/neighborhood.h"
#include "lib/manybody/eam.h"

namespace tessera {

// One of the splines of a SplineSet, which keeps its last value past its end.
TESSERA_HOST_DEVICE Sloped<double> spline_at(const Cubic<double>* cubics, int intervals,
                                             double steps) {
  const int interval = static_cast<int>(clamp(steps, 0.0, intervals - 1.0));
  return cubics[interval].at(min(steps - interval, 1.0));
}

// Sums EAM's density at each atom, in double and at the present positions, from which the host can
// take the energy differences of Monte Carlo moves.
class ElectronDensities {
 public:
  ElectronDensities(System& system, const EamParameters& parameters);

  // In host order. Blocks.
  std::vector<double> measure(const NeighborView& near);

 private:
  System& system_;
  int types_, intervals_;
  double per_step_;
  CoefficientBuffer<Cubic<double>> cubics_;
  CoefficientBuffer<EamTypePair> pairs_;
  Buffer<double> densities_;
};

}  // namespace tessera
