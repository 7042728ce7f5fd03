#pragma once

#include <functional>
#include <memory>

#include "lib/pair/potential.h"
#include "lib/reaxff/bond_network.h"

namespace tessera::reaxff {

// The energies that are summed apart. What they leave of the two totals is that of the pairs.
enum class Term {
  bond,
  coordination,
  lone_pair,
  angle,
  penalty,
  angle_conjugation,
  hydrogen_bond,
  torsion,
  torsion_conjugation,
  polarization,
  count
};

// Unscaled, and spread over several copies like an Accumulator.
struct TermEnergies {
  double of[static_cast<int>(Term::count)];
};

// What the pair style keeps for the kernels of both precisions.
struct Workspace {
  explicit Workspace(System& system)
      : network(system), energies(system.device, "tallies", Accumulator::copies) {}

  BondNetwork network;
  Buffer<TermEnergies> energies;
};

// ACKS2's effective potentials of the owned atoms, in host order.
struct Potentials {
  const double* first;
  int stride;
};
// Says where they are as an evaluation is queued. Empty without ACKS2.
using PotentialSource = std::function<Potentials()>;

// The kernels search for bonds themselves, with these exclusions. On several ranks they need ghosts
// as far as three bonds from an atom.
std::unique_ptr<PairKernels> make_kernels(System& system, const Parameters& parameters,
                                          PotentialSource potentials, const Exclusions& exclusions,
                                          Workspace& workspace);

}  // namespace tessera::reaxff
