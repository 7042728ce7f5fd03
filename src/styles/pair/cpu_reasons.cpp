#include "src/styles/pair/cpu_reasons.h"

#include "compute.h"
#include "force.h"
#include "input.h"
#include "modify.h"
#include "respa.h"
#include "src/lammps/free_energy.h"
#include "src/lammps/hybrids.h"
#include "src/lammps/lists.h"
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

std::string find_cpu_reason(LAMMPS& lmp, Pair& pair) {
  if (is_split_by_distance(lmp, pair)) return "rRESPA's inner and outer levels";
  const std::string tally = find_tally_compute(lmp, pair);
  return tally.empty() ? find_adapted_cutoff(lmp, pair) : tally;
}

}  // namespace tessera
