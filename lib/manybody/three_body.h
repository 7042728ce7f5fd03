// A three-body potential is a struct template on the real type. Its members are the style's
// settings, its Pair belongs to the elements of an atom and a neighbour, its Triplet to those of an
// atom and two neighbours, and all three hold nothing but Real values. It has
//
//   Sloped<Real> two_body(Real r, const TwoBody&)    of Pair::two_body; zero beyond its cutoff
//   has_long_pairs                                   whether that reaches far past the bonds
//   has_bond_order                                   as in tersoff.h; if not, as in bond_angle.h
#pragma once

#include <memory>
#include <vector>

#include "lib/pair/potential.h"
#include "lib/pair/sloped.h"

namespace tessera {

// A function of the lengths of two bonds and the cosine between them.
template <class Real>
struct TripletTerm {
  Real value;
  Real by_first, by_second, by_cosine;
};

template <template <class> class Potential>
struct ThreeBodyParameters {
  Potential<double> potential;
  bool has_triplets;
  int elements;
  std::vector<int> element_of_type;
  // These two are elements x elements. Past its range, a neighbour is in no triplet.
  std::vector<double> bond_ranges;
  std::vector<typename Potential<double>::Pair> pairs;
  std::vector<typename Potential<double>::Triplet> triplets;  // elements cubed
};

// Compiled for the potentials in three_body_kernels.cu.
template <template <class> class Potential>
std::unique_ptr<PairKernels> make_three_body_kernels(
    System& system, const ThreeBodyParameters<Potential>& parameters);

}  // namespace tessera
