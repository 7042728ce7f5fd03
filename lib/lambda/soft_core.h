#pragma once

#include <memory>

#include "lib/lambda/lambda_atoms.h"
#include "lib/pair/tile_passes.h"

namespace tessera {

// Soft-core Lennard-Jones with a lambda for each atom, and plain or reaction-field Coulomb.
struct SoftCoreParameters {
  struct TypePair {
    double epsilon, sigma, cutoff;
  };

  PairRange range;
  int types;
  std::vector<TypePair> pairs;  // types x types
  double alpha;
  bool shifted;
  double coulomb_constant;
  double coulomb_cutoff;
  double solvent_dielectric;  // over the solute's; 0 for plain Coulomb
};

std::unique_ptr<PairKernels> make_soft_core_kernels(System& system, LambdaAtoms& atoms,
                                                    const SoftCoreParameters& parameters);

}  // namespace tessera
