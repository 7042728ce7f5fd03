#pragma once

#include <cstdint>
#include <vector>

#include "lib/ace/layout.h"

namespace tessera {

// Three terms of a derivative that differ in one factor, with their coefficients in two densities.
// A factor is a projection, or the 1 that follows those.
template <class Real>
struct alignas(16) TermBatch {
  static constexpr int size = 3;
  std::uint16_t common;
  std::uint16_t own[size];
  Real coefficients[size][2];

  TermBatch() = default;
  template <class Other>
  explicit TermBatch(const TermBatch<Other>& other) : common(other.common) {
    for (int k = 0; k < size; ++k) {
      own[k] = other.own[k];
      for (int p = 0; p < 2; ++p) coefficients[k][p] = static_cast<Real>(other.coefficients[k][p]);
    }
  }
};

// The batches of one derivative that come from monomials of one rank and kind.
struct alignas(16) TermRun {
  int first, count;
  int first_extra;  // above rank 3, each batch has rank - 3 more common factors
  std::uint16_t projection;
  std::uint8_t rank;
  bool spherical : 1;
  bool last : 1;  // of its derivative
};

// The splines hold the R_nl of each l made orthogonal. A projection on the file's R_nl is then that
// on the n-th of those, plus these multiples of the ones before it.
struct Overlap {
  int projection;
  double weight;
};
using Overlaps = std::vector<Overlap>;

// The densities are polynomials of an atom's projections. This lists the terms of all their
// derivatives, so that each is a plain sum, in shares of equal work for the warps.
//
// The projections with l = 0 are large, and the ranks of their monomials cancel. These spherical
// monomials are few, and always summed in double.
struct GradientProgram {
  static constexpr int shares = 64;

  std::vector<TermBatch<double>> batches, spherical_batches;
  std::vector<int> extra_factors;
  std::vector<TermRun> runs;
  std::vector<int> first_run{0};  // elements x pairs of densities x shares, and then the end

  // The factors of `functions` know elements by their places in the layout. Each projection has its
  // `overlaps`.
  void add_element(const AceLayout& layout, int densities,
                   const std::vector<AceFunction>& functions,
                   const std::vector<Overlaps>& overlaps);
};

}  // namespace tessera
