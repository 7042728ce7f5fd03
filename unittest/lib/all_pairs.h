// The reference for lists and pair forces: every atom against every image of every atom.
#pragma once

#include <tuple>
#include <vector>

#include "lib/pair/potential.h"
#include "lib/pair/potentials/cut_coulomb.h"
#include "lib/pair/potentials/lennard_jones.h"
#include "unittest/lib/scene.h"

namespace tessera::test {

// Atom i, and atom j moved by `shift` box lengths, at the scene's unwrapped positions.
struct Pair {
  int i, j;
  Vec3i shift;

  Pair mirrored() const { return {j, i, -shift}; }
  bool operator<(const Pair& b) const {
    return std::tie(i, j, shift.x, shift.y, shift.z) <
           std::tie(b.i, b.j, b.shift.x, b.shift.y, b.shift.z);
  }
};

Vec3d separation(const Scene& scene, const Pair& pair);
PairKind kind_of(const Scene& scene, const Pair& pair);
// Each pair from both sides, excluded ones too.
std::vector<Pair> all_pairs(const Scene& scene, double range);

struct TestPotential {
  // `sigma` is that of the largest type pair.
  TestPotential(double cutoff, double sigma);

  PotentialParameters<LennardJones, CutCoulomb> parameters;
  SpecialWeights<double> weights{{1, 0, 0.25, 0.5}, {1, 0.125, 0, 0.75}};
};

struct ReferenceForces {
  std::vector<Vec3d> force;
  double energy = 0;
  // How far each can move if every distance is off by the given error.
  std::vector<double> force_slack;
  double energy_slack = 0;
};

// As in LAMMPS, a pair keeps the kind that it had at the rebuild.
ReferenceForces all_pairs_forces(const Scene& scene, const Scene& at_rebuild,
                                 const TestPotential& potential, double distance_error);

}  // namespace tessera::test
