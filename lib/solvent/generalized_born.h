#pragma once

#include <memory>

#include "lib/lambda/lambda_atoms.h"
#include "lib/pair/tile_passes.h"

namespace tessera {

enum class RadiusModel { obc, volume_integral };

// Lengths other than the range are in its length unit.
struct BornParameters {
  RadiusModel model;
  PairRange range;
  bool shifted;
  double screening;                             // 1 / solute dielectric - 1 / solvent dielectric
  double polar_constant;                        // that times the Coulomb constant, negated
  double radius_offset, probe_radius, tension;  // OBC
  double largest_born_radius;                   // GB/VI
};

// What an atom's type adds to its AtomParameters. The kernels hold these, so that fix adapt and
// compute fep change them with no pass over the atoms.
template <class Real>
struct alignas(4 * sizeof(Real)) TypeSphere {
  Real radius;  // less the offset
  Real scale;
  Real gamma;
  Real unused;
};

template <class Real>
struct BornAtom {
  Real born_radius;
  Real growth;       // the derivative of its logarithm by the descreening integral
  Real by_integral;  // the energy's derivative by that integral
};

// Per-atom arrays in store order. The style owns them, so they outlast a change of parameters.
struct BornWorkspace {
  explicit BornWorkspace(System& system)
      : gathered(system.device, "Born radii"),
        atoms(system.device, "Born radii", system.precision) {}

  // Over the AtomParameters of all ranks.
  double largest_radius = 0;
  double largest_scale = 0;
  Buffer<double> gathered;  // zero between passes
  RealBuffer<BornAtom> atoms;
};

std::unique_ptr<PairKernels> make_born_kernels(System& system, LambdaAtoms& atoms,
                                               BornWorkspace& workspace,
                                               const BornParameters& parameters,
                                               const std::vector<TypeSphere<double>>& types);

}  // namespace tessera
