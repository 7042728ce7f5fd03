#pragma once

#include <memory>
#include <vector>

#include "lib/pair/potential.h"
#include "lib/snap/basis.h"
#include "lib/snap/model.h"

namespace tessera::snap {

// How a neighbour of one element enters the density around an atom of another.
template <class Real>
struct Kind {
  Real cutoff_sq;
  Real weight;
  Real angle_rate;  // of its angle from the pole of the 3-sphere, by the distance
  Real fade_rate;   // of half the phase of the outer switching function; zero for none
  Real inner_middle, inner_half_width;  // of the inner one; zero for none
};

struct Parameters {
  std::shared_ptr<const Basis> basis;
  Model model;
  double least_distance;             // a closer neighbour is left out
  double pole_distance;              // at which the angle and the phase start
  std::vector<Kind<double>> kinds;   // elements x elements
  std::vector<int> element_of_type;  // negative for a type that takes no part
  std::vector<double> scale_of_type;
  int group;  // the bit of the atoms that take part
};

std::unique_ptr<PairKernels> make_kernels(System& system, const Parameters& parameters);

}  // namespace tessera::snap
