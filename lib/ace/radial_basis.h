#pragma once

#include "lib/ace/potential.h"
#include "lib/pair/sloped.h"

namespace tessera {

// The functions of distance between two elements, on the nodes of the CPU's splines.
class BondFunctions {
 public:
  BondFunctions(const AcePotential& potential, int element, int neighbor);

  const AceBond& bond() const { return bond_; }
  int intervals() const { return intervals_; }
  double per_step() const { return intervals_ / bond_.cutoff; }

  // All g_k.
  std::vector<Sloped<double>> basis(int node) const;
  Sloped<double> core_repulsion(int node) const;
  // The share of each g_k in R_nl. n counts from 0.
  std::vector<double> mixing(int n, int l) const;

 private:
  double distance(int node) const { return node * (1 / per_step()); }

  const AcePotential& potential_;
  const AceBond& bond_;
  int intervals_;
  int charges_[2] = {};  // of the nuclei, for InnerCutoff::zbl
};

}  // namespace tessera
