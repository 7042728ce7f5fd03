#include "src/lammps/free_energy.h"

#include "compute_fep.h"
#include "fix_adapt.h"
#include "fix_adapt_fep.h"
#include "src/lammps/enums.h"
#include "src/lammps/style_names.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

template <class Adapt>
AdaptMembers entries_of(const Adapt& fix) {
  AdaptMembers members;
  for (int k = 0; k < fix.nadapt; ++k) {
    const auto& entry = fix.adapt[k];
    members.variables.push_back(entry.var);
    if (entry.which != lammps_enum::pair_entry) continue;
    members.parameters.push_back(
        {entry.pparam, entry.pdim == 0 ? static_cast<void*>(entry.scalar) : entry.array});
  }
  return members;
}

}  // namespace

AdaptMembers members_of_adapt(const Fix& fix) {
  if (among(fix.style, "adapt")) return entries_of(static_cast<const FixAdapt&>(fix));
  if (!among(fix.style, "adapt/fep")) return {};
  AdaptMembers members = entries_of(static_cast<const FixAdaptFEP&>(fix));
  members.acts_after = static_cast<const FixAdaptFEP&>(fix).afterflag != 0;
  return members;
}

FepMembers members_of_fep(const Compute& fep) {
  const auto& compute = static_cast<const ComputeFEP&>(fep);
  FepMembers members{{}, compute.tailflag != 0, compute.volumeflag != 0, compute.temp_fep};
  for (int k = 0; k < compute.npert; ++k) {
    const auto& entry = compute.perturb[k];
    members.entries.push_back(
        {entry.ivar, entry.which == lammps_enum::pair_entry ? entry.pparam : nullptr, entry.pdim,
         entry.ilo, entry.ihi, entry.jlo, entry.jhi, entry.array, entry.array_orig});
  }
  return members;
}

void back_up_parameters(Compute& fep) { static_cast<ComputeFEP&>(fep).backup_params(); }
void restore_parameters(Compute& fep) { static_cast<ComputeFEP&>(fep).restore_params(); }

std::pair<double&, double&> charge_sums(KSpace& kspace) { return {kspace.qsum, kspace.qsqsum}; }

void clear_stores(LAMMPS_NS::FixAdapt& fix) { fix.fix_diam = fix.fix_chg = nullptr; }
void clear_stores(LAMMPS_NS::FixAdaptFEP& fix) { fix.fix_diam = fix.fix_chg = nullptr; }

}  // namespace tessera
