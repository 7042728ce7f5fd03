#include "src/styles/pair/cpu_reasons.h"

#include "atom.h"
#include "compute.h"
#include "fix.h"
#include "force.h"
#include "input.h"
#include "modify.h"
#include "respa.h"
#include "src/lammps/free_energy.h"
#include "src/lammps/hybrids.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"
#include "update.h"
#include "variable.h"

namespace tessera {
namespace {

using LAMMPS_NS::LAMMPS;
using LAMMPS_NS::Pair;

bool is_split_by_distance(const LAMMPS& lmp, const Pair& pair) {
  const auto* respa = dynamic_cast<const LAMMPS_NS::Respa*>(lmp.update->integrate);
  return lmp.update->whichflag == 1 && respa != nullptr && respa->level_inner >= 0 &&
         pair.respa_enable != 0;
}

// A */tally compute is called back for each pair, which only the CPU class can do.
std::string find_tally_compute(const LAMMPS& lmp, const Pair& pair) {
  if (const auto sub = as_sub_style(*lmp.force->pair, pair); sub && !sub->calls_tally_computes)
    return {};
  const auto computes = lmp.modify->get_compute_by_style("/tally$");
  return computes.empty() ? "" : fmt::format("compute {} {}", computes[0]->id, computes[0]->style);
}

// The CPU styles take up a new global cutoff only in part, each in its own way.
std::string find_adapted_cutoff(const LAMMPS& lmp, Pair& pair) {
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    for (const auto& [name, values] : members_of_adapt(*fix).parameters) {
      int dimensions = 0;
      const bool has_it =
          name.rfind("cut", 0) == 0 && pair.extract(name.c_str(), dimensions) != nullptr;
      if (has_it && dimensions == 0) return "an adapted " + name;
    }
  }
  return {};
}

}  // namespace

bool has_per_atom_factor(const LAMMPS& lmp, const Pair& pair) {
  const auto sub = as_sub_style(*lmp.force->pair, pair);
  if (!sub || sub->scale_variable == nullptr) return false;
  const int variable = lmp.input->variable->find(sub->scale_variable);
  return variable >= 0 && lmp.input->variable->atomstyle(variable) != 0;
}

const LAMMPS_NS::Fix* find_radius_changer(const LAMMPS& lmp) {
  constexpr const char* styles =
      "append/atoms atom/swap bond/create bond/create/angle bond/react deposit gcmc mol/swap "
      "neighbor/swap pour python/invoke set sgcmc widom";
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    if (fix->diam_flag != 0 || among(fix->style, styles)) return fix;
  }
  return nullptr;
}

// The CPU leaves such pairs out for its own atoms but not for its ghosts, which no other
// arrangement of the atoms can follow.
std::string find_unlisted_special_pairs(const LAMMPS& lmp, const int* element_of_type) {
  const LAMMPS_NS::Atom& atoms = *lmp.atom;
  bool leaves_out = false;
  for (int kind = 1; kind <= 3; ++kind)
    leaves_out |= lmp.force->special_lj[kind] == 0 && lmp.force->special_coul[kind] == 0;
  if (!leaves_out || atoms.molecular == LAMMPS_NS::Atom::ATOMIC) return {};
  int bonded = 0;
  for (int i = 0; i < atoms.nlocal; ++i) {
    const bool has_partners =
        atoms.nspecial != nullptr ? atoms.nspecial[i][0] > 0 : atoms.molindex[i] >= 0;
    if (has_partners && element_of_type[atoms.type[i]] >= 0) bonded = 1;
  }
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    if (among(fix->style, "bond/create bond/create/angle bond/react")) bonded = 1;
  }
  MPI_Allreduce(MPI_IN_PLACE, &bonded, 1, MPI_INT, MPI_MAX, lmp.world);
  return bonded != 0 ? "bonds between its atoms with special weights of zero" : "";
}

std::string find_cpu_reason(LAMMPS& lmp, Pair& pair) {
  if (is_split_by_distance(lmp, pair)) return "rRESPA's inner and outer levels";
  const std::string tally = find_tally_compute(lmp, pair);
  return tally.empty() ? find_adapted_cutoff(lmp, pair) : tally;
}

}  // namespace tessera
