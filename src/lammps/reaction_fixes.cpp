#include "src/lammps/reaction_fixes.h"

#include <utility>

#include "atom.h"
#include "error.h"
#include "fix_bond_break.h"
#include "fix_bond_create.h"
#include "force.h"
#include "memory.h"
#include "src/lammps/style_names.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

template <class Class>
Class& as(const Fix& fix) {
  return static_cast<Class&>(const_cast<Fix&>(fix));
}

// Without newton for bonds, each member has counted a group.
template <class Reaction>
void count_groups(Reaction& fix, int sign) {
  const bool copies = fix.force->newton_bond == 0;
  fix.atom->nangles += sign * std::exchange(fix.nangles, 0) / (copies ? 3 : 1);
  fix.atom->ndihedrals += sign * std::exchange(fix.ndihedrals, 0) / (copies ? 4 : 1);
  fix.atom->nimpropers += sign * std::exchange(fix.nimpropers, 0) / (copies ? 4 : 1);
}

}  // namespace

ReactionMembers members_of_reaction(const Fix& fix) {
  if (among(fix.style, "bond/break")) {
    auto& own = as<FixBondBreak>(fix);
    return {own.btype, own.cutsq, own.fraction, own.random, own.breakcount, own.breakcounttotal};
  }
  auto& own = as<FixBondCreate>(fix);
  return {own.btype, own.cutsq, own.fraction, own.random, own.createcount, own.createcounttotal};
}

std::array<BondingSite, 2> bonding_sites(const Fix& create) {
  const auto& fix = as<FixBondCreate>(create);
  return {
      {{fix.iatomtype, fix.imaxbond, fix.inewtype}, {fix.jatomtype, fix.jmaxbond, fix.jnewtype}}};
}

int* bond_counts(const Fix& create) { return as<FixBondCreate>(create).bondcount; }

void follow_created_bonds(Fix& create, const std::vector<BondIds>& bonds,
                          const std::vector<int>& atoms) {
  auto& fix = as<FixBondCreate>(create);
  fix.ncreate = static_cast<int>(bonds.size());
  if (fix.ncreate > fix.maxcreate)
    fix.memory->grow(fix.created, fix.maxcreate = fix.ncreate, 2, "bond/create:created");
  for (int k = 0; k < fix.ncreate; ++k) std::copy_n(bonds[k].data(), 2, fix.created[k]);

  fix.nangles = fix.ndihedrals = fix.nimpropers = fix.overflow = 0;
  for (const int atom : atoms) {
    fix.rebuild_special_one(atom);
    if (fix.angleflag != 0) fix.create_angles(atom);
    if (fix.dihedralflag != 0) fix.create_dihedrals(atom);
    if (fix.improperflag != 0) fix.create_impropers(atom);
  }
  if (fix.overflow != 0) {
    fix.error->all(FLERR, Error::NOLASTLINE,
                   std::string("Fix bond/create induced too many angles/dihedrals/impropers per "
                               "atom. Raise extra/angle/per/atom and its like"));
  }
  count_groups(fix, 1);
}

void follow_broken_bonds(Fix& fix, const std::vector<BreakAtAtom>& breaks,
                         const std::vector<int>& atoms) {
  auto& own = as<FixBondBreak>(fix);
  own.nangles = own.ndihedrals = own.nimpropers = 0;
  for (const auto& [atom, bond] : breaks) {
    if (own.angleflag != 0) own.break_angles(atom, bond[0], bond[1]);
    if (own.dihedralflag != 0) own.break_dihedrals(atom, bond[0], bond[1]);
    if (own.improperflag != 0) own.break_impropers(atom, bond[0], bond[1]);
  }
  for (const int atom : atoms) own.rebuild_special_one(atom);
  count_groups(own, -1);
}

void require_bonded_partners(Fix& bond_break) { as<FixBondBreak>(bond_break).check_ghosts(); }

}  // namespace tessera
