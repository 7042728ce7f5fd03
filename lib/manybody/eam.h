#pragma once

#include <memory>
#include <vector>

#include "lib/pair/cubic.h"
#include "lib/pair/potential.h"

namespace tessera {

// Splines on one grid that starts at zero, one after the other.
struct SplineSet {
  int intervals;  // of each
  double per_step;
  std::vector<Cubic<double>> cubics;
};

struct EamType {
  int embedding;  // a spline, or -1 if the type takes no part
  double scale;
};

// For the types of an atom and its neighbour. The integers are indices of radial splines.
struct EamTypePair {
  int density_received;
  int density_given;
  int energy_times_r;
  double scale;
};

struct EamParameters {
  double cutoff;
  double largest_density;  // past it, the embedding energy goes on as a straight line
  int group;               // the bit of the atoms that have an embedding energy
  SplineSet embedding;
  SplineSet radial;
  std::vector<EamType> types;
  std::vector<EamTypePair> pairs;  // types x types
};

// EAM has no Coulomb energy. In its place the kernels add a trace for each atom that is past the
// largest density, which spares the host a download. It is too small to show in a sum of energies.
inline constexpr double high_density_mark = 1e-200;

std::unique_ptr<PairKernels> make_eam_kernels(System& system, const EamParameters& parameters);

}  // namespace tessera
