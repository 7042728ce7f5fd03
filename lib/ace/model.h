#pragma once

#include "lib/ace/gradient_program.h"
#include "lib/pair/cubic.h"

namespace tessera {

template <class Real>
struct alignas(16) BondSpline {
  Real cutoff_sq, per_step;
  Real inner, inner_width;
  int first_row, intervals;

  BondSpline() = default;
  template <class Other>
  explicit BondSpline(const BondSpline<Other>& other)
      : cutoff_sq(static_cast<Real>(other.cutoff_sq)),
        per_step(static_cast<Real>(other.per_step)),
        inner(static_cast<Real>(other.inner)),
        inner_width(static_cast<Real>(other.inner_width)),
        first_row(other.first_row),
        intervals(other.intervals) {}
};

// AceElement without its lists.
struct AceEmbedding {
  double lone_energy;
  double core_limit, core_width;
  int densities;
  int shifted;
};

// Which radial function and which quad of the harmonics make a quad of projections.
struct alignas(8) QuadSource {
  int function, harmonics;
};

// A potential recast for the kernels, with only the elements that are in use.
struct AceModel {
  // Throws an Error if it lacks one of them, or is too large.
  AceModel(const AcePotential& potential, const std::vector<std::string>& names);

  double cutoff(int element, int neighbor) const {
    return std::sqrt(bonds[element * layout.elements + neighbor].cutoff_sq);
  }

  AceLayout layout{};
  bool zbl;
  std::vector<AceEmbedding> embeddings;
  std::vector<AcePower> powers;           // elements x densities
  std::vector<BondSpline<double>> bonds;  // elements x elements
  std::vector<Cubic<double>> cubics;      // a row has one interval of each radial function
  std::vector<QuadSource> sources;
  GradientProgram program;
};

}  // namespace tessera
