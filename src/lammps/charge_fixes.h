// The private members that the fixes of charge equilibration need.
#pragma once

#include <array>

#include "fix.h"
#include "lib/runtime/vec.h"
#include "pair.h"

namespace LAMMPS_NS {
class Region;
}

namespace tessera {

struct EfieldMembers {
  Vec3d constant;  // in volts per length, along the axes without a variable
  std::array<const char*, 3> variables;
  bool is_per_atom;
  const LAMMPS_NS::Region* region;
};
EfieldMembers members_of_efield(const LAMMPS_NS::Fix& efield);

struct Acks2Members {
  const double* bond_cutoffs;  // by type
  double bond_softness;        // only the first rank's is set from a file
  double** potential_history;
  double** multiplier_history;  // of the potentials' constraint, and of the charges'
};
Acks2Members members_of_acks2(const LAMMPS_NS::Fix& acks2);

// Puts the owned atoms' charges and newest potentials where the CPU's pair reaxff reads them, for
// the ghosts too.
void publish_acks2_solution(LAMMPS_NS::Fix& acks2);

// Whether the list of `part` holds a pair of types. `whole` is that style, or a hybrid with it.
bool lists_types(const LAMMPS_NS::Pair& whole, const LAMMPS_NS::Pair& part, int i, int j);

}  // namespace tessera
