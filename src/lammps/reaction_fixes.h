// The private parts of fix bond/create and bond/break.
#pragma once

#include <array>
#include <vector>

#include "fix.h"

namespace LAMMPS_NS {
class RanMars;
}

namespace tessera {

// What the two have in common.
struct ReactionMembers {
  int bond_type;
  double cutoff_sq, probability;
  LAMMPS_NS::RanMars* random;
  int &last_count, &total_count;
};
ReactionMembers members_of_reaction(const LAMMPS_NS::Fix& fix);

// Fix bond/create's iparam or jparam.
struct BondingSite {
  int type;
  int most_bonds;  // 0 for no limit
  int final_type;
};
std::array<BondingSite, 2> bonding_sites(const LAMMPS_NS::Fix& create);
// For each atom, its bonds of the fix's type.
int* bond_counts(const LAMMPS_NS::Fix& create);

using BondIds = std::array<LAMMPS_NS::tagint, 2>;

// Once the atoms' bonds and 1-2 neighbours are right, these have the CPU class renew the other
// special neighbours of the atoms concerned, and add or remove angles and torsions. One rank only.
void follow_created_bonds(LAMMPS_NS::Fix& create, const std::vector<BondIds>& bonds,
                          const std::vector<int>& atoms);
struct BreakAtAtom {
  int atom;
  BondIds bond;
};
void follow_broken_bonds(LAMMPS_NS::Fix& fix, const std::vector<BreakAtAtom>& breaks,
                         const std::vector<int>& atoms);
// Stops with the CPU's ERROR if an atom within two bonds of another is missing.
void require_bonded_partners(LAMMPS_NS::Fix& bond_break);

}  // namespace tessera
