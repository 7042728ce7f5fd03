// Styles are told by name, since a LAMMPS without some of these classes could not cast to them.
#include "src/lammps/exchange_fixes.h"

#include "fix_atom_swap.h"
#include "fix_charge_regulation.h"
#include "fix_deposit.h"
#include "fix_evaporate.h"
#include "fix_gcmc.h"
#include "fix_mol_swap.h"
#include "fix_widom.h"
#include "region.h"
#include "src/lammps/enums.h"
#include "src/lammps/style_names.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

template <class Insertion>
InsertionMembers members_of(Insertion& fix, int type, bool moves_molecules) {
  return {fix.exchmode == lammps_enum::exchanges_molecules,
          moves_molecules,
          fix.full_flag,
          type,
          fix.charge_flag ? fix.charge : 0,
          fix.beta,
          fix.region,
          {fix.region_xlo, fix.region_ylo, fix.region_zlo},
          {fix.region_xhi, fix.region_yhi, fix.region_zhi},
          fix.region_volume,
          fix.max_region_attempts,
          fix.random_equal,
          fix.volume};
}

}  // namespace

std::optional<int> exchange_interval(const Fix& fix) {
  const std::string style = fix.style;
  if (style == "atom/swap") return static_cast<const FixAtomSwap&>(fix).nevery;
  if (style == "charge/regulation") return static_cast<const FixChargeRegulation&>(fix).nevery;
  if (style == "deposit") return static_cast<const FixDeposit&>(fix).nfreq;
  if (style == "evaporate") return static_cast<const FixEvaporate&>(fix).nevery;
  if (style == "gcmc") return static_cast<const FixGCMC&>(fix).nevery;
  if (style == "mol/swap") return static_cast<const FixMolSwap&>(fix).nevery;
  if (style == "widom") return static_cast<const FixWidom&>(fix).nevery;
  return std::nullopt;
}

bool selects_by_variables(const Fix& fix) {
  if (among(fix.style, "pour")) return false;
  if (among(fix.style, "deposit")) return static_cast<const FixDeposit&>(fix).varflag != 0;
  Region* region = among(fix.style, "evaporate") ? static_cast<const FixEvaporate&>(fix).region
                                                 : static_cast<const FixAtomSwap&>(fix).region;
  return region != nullptr && region->dynamic_check() != 0;
}

std::vector<int> evaporated_atoms(const Fix& evaporate, int count) {
  const int* marks = static_cast<const FixEvaporate&>(evaporate).mark;
  std::vector<int> atoms;
  for (int atom = 0; atom < count; ++atom) {
    if (marks[atom] != 0) atoms.push_back(atom);
  }
  return atoms;
}

SwapTypesMembers members_of_atom_swap(const Fix& atom_swap) {
  auto& fix = static_cast<FixAtomSwap&>(const_cast<Fix&>(atom_swap));
  return {fix.ncycles,
          fix.ke_flag != 0,
          fix.semi_grand_flag != 0,
          {fix.type_list, fix.type_list + fix.nswaptypes},
          fix.mu,
          fix.qtype,
          fix.beta,
          fix.region,
          fix.random_equal,
          fix.random_unequal,
          fix.nswap_attempts,
          fix.nswap_successes};
}

InsertionMembers insertion_members(const Fix& fix) {
  if (among(fix.style, "widom")) {
    auto& widom = static_cast<FixWidom&>(const_cast<Fix&>(fix));
    return members_of(widom, widom.nwidom_type, false);
  }
  auto& gcmc = static_cast<FixGCMC&>(const_cast<Fix&>(fix));
  return members_of(gcmc, gcmc.ngcmc_type, gcmc.movemode == lammps_enum::moves_molecules);
}

WidomMembers members_of_widom(const Fix& widom) {
  auto& fix = static_cast<FixWidom&>(const_cast<Fix&>(widom));
  return {fix.ninsertions, fix.ave_widom_chemical_potential};
}

GcmcMembers members_of_gcmc(const Fix& gcmc) {
  auto& fix = static_cast<FixGCMC&>(const_cast<Fix&>(gcmc));
  int groups = fix.groupbitall;
  for (int k = 0; k < fix.ngrouptypes; ++k)
    groups |= fix.grouptypes[k] == fix.ngcmc_type ? fix.grouptypebits[k] : 0;
  return {fix.ncycles,
          fix.nmcmoves,
          fix.displace,
          fix.zz,
          fix.sigma,
          fix.overlap_flag != 0 ? fix.overlap_cutoffsq : 0,
          fix.min_ngas,
          fix.max_ngas,
          groups,
          fix.random_unequal,
          {fix.ntranslation_attempts, fix.ntranslation_successes},
          {fix.ninsertion_attempts, fix.ninsertion_successes},
          {fix.ndeletion_attempts, fix.ndeletion_successes}};
}

}  // namespace tessera
