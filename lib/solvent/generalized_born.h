// Generalized Born implicit solvent.
#pragma once

#include <memory>

#include "lambda/lambda_atoms.h"
#include "pair/tile_passes.h"

namespace tessera {

enum class RadiusModel { obc, volume_integral };

// Lengths other than the range are in its length unit.
struct BornParameters {
  RadiusModel model;
  PairRange range;
  bool shifted;
  // The Coulomb constant times 1 / solvent dielectric - 1 / solute dielectric.
  double polar_constant;
  double radius_offset;        // OBC: what AtomParameters::radius is short of the atom's radius
  double largest_born_radius;  // GB/VI
};

template <class Real>
struct BornAtom {
  Real born_radius;
  Real growth;  // of its logarithm, with the descreening integral
  Real pull;    // the energy's derivative by that integral
};

// What outlasts a change of the parameters. The arrays are in store order, with the guests.
struct BornWorkspace {
  explicit BornWorkspace(System& system)
      : gathered(system.device, "Born radii"),
        atoms(system.device, "Born radii", system.precision) {}

  // Over the atoms of all ranks.
  double largest_radius = 0;
  double largest_scaled_radius = 0;
  Buffer<double> gathered;  // zero between passes
  RealBuffer<BornAtom> atoms;
};

std::unique_ptr<PairKernels> make_born_kernels(System& system, LambdaAtoms& atoms,
                                               BornWorkspace& workspace,
                                               const BornParameters& parameters);

}  // namespace tessera
