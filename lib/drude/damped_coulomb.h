// The pair styles that damp the Coulomb terms of induced charges at short range. A Drude particle's
// induced charge is its own, and a core's is the opposite of its Drude particle's.
#pragma once

#include <memory>

#include "lib/drude/drude_pairs.h"
#include "lib/pair/potential.h"
#include "lib/pair/potentials/ewald_coulomb.h"
#include "lib/pair/potentials/lennard_jones.h"

namespace tessera {

template <class Real>
struct alignas(2 * sizeof(Real)) InducedCharge {
  Real charge;
  int dipole;  // the ID of the Drude particle; 0 for a plain atom
};

// The per-atom data of such a style, which owns it for the kernels of both precisions.
struct InducedCharges {
  explicit InducedCharges(System& system)
      : pairs(system), values(system.device, "Drude pairs", system.precision) {}

  DrudePairs pairs;
  RealBuffer<InducedCharge> values;  // in store order, with the remote atoms
};

// The coefficients of two types, for pair styles thole, coul/tt and lj/cut/thole/long.
template <class Real>
struct alignas(16) TholePair {
  Real rate, scale, cutoff_sq, unused;
};
template <class Real>
struct alignas(16) TangToenniesPair {
  Real rate, scale, cutoff_sq, order;
};
template <class Real>
struct LennardJonesTholePair {
  typename LennardJones<Real>::Coefficients dispersion;
  Real rate;
  Real unused[3];
};

template <template <class> class Pair>
struct DampingParameters {
  double cutoff;
  double coulomb_constant;
  int types;
  std::vector<Pair<double>> pairs;
  EwaldCoulomb<double> ewald;  // only with Lennard-Jones
};

template <template <class> class Pair>
std::unique_ptr<PairKernels> make_damping_kernels(System& system, InducedCharges& induced,
                                                  const DampingParameters<Pair>& parameters);

}  // namespace tessera
