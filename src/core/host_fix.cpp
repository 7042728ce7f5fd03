#include "src/core/host_fix.h"

#include "atom.h"
#include "comm.h"
#include "group.h"
#include "src/core/access_survey.h"
#include "src/lammps/groups.h"
#include "src/lammps/touched_atoms.h"

namespace tessera {
namespace {

using Atoms = FixAccess::Atoms;

// Whole arrays travel faster than this share of their atoms does as records.
constexpr int atoms_per_lent_atom = 8;

bool has_few_atoms(const LAMMPS_NS::LAMMPS& lmp, int groups) {
  LAMMPS_NS::Group& group = *lmp.group;
  LAMMPS_NS::bigint members = 0;
  for (int index = 0; index < 32; ++index) {
    if ((group.bitmask[index] & groups) == 0) continue;
    if (group.dynamic[index] != 0) return false;
    members += group.count(index);
  }
  return members * atoms_per_lent_atom <= lmp.atom->natoms;
}

}  // namespace

std::string command_of(const LAMMPS_NS::Fix& fix) {
  const std::string id = fix.id;
  if (among(fix.style, "GROUP")) return "dynamic group " + id.substr(id.find('_') + 1);
  return fmt::format("fix {} {}", id, fix.style);
}

std::string described(const LAMMPS_NS::Fix& fix) {
  const auto* ours = dynamic_cast<const DeviceFix*>(&fix);
  return command_of(fix) + (ours != nullptr ? " with " + ours->host_reason : "");
}

HostFix::HostFix(LAMMPS_NS::LAMMPS* lmp, LAMMPS_NS::Fix* fix)
    : lmp_(lmp),
      fix_(fix),
      declared_(declared_fix_access(fix->style).value_or(FixAccess{Access::everything()})) {
  Access& access = declared_.access;
  // In a minimization it does after the forces what it otherwise ends a step with.
  if (among(fix->style, "halt")) access = access_at_end_of_step(*lmp, *fix);
  if (declared_.atoms == Atoms::named_and_ghosts && lmp->comm->nprocs > 1) access.ghosts = true;
  if (access.ghosts ||
      (declared_.atoms == Atoms::in_groups && !has_few_atoms(*lmp, groups_of(*fix))))
    declared_.atoms = Atoms::all;
  if (access.whole_atoms) access |= access_of_any_input(*lmp);
  access_ = declared_.atoms == Atoms::all ? access : Access::of_globals();
}

void HostFix::call(Context& context, const std::function<void()>& hook) {
  if (declared_.atoms == Atoms::all) return hook();
  context.atoms.lend(touched_atoms(context), declared_.access, hook);
}

const std::vector<int>& HostFix::touched_atoms(Context& context) {
  LAMMPS_NS::Atom& atom = *lmp_->atom;
  if (declared_.atoms != Atoms::in_groups) {
    context.atoms.restore_map();
    touched_.clear();
    for (const LAMMPS_NS::tagint id : atoms_named_by(*fix_)) {
      const int index = id <= atom.map_tag_max ? atom.map(id) : -1;
      if (index >= 0 && index < atom.nlocal) touched_.push_back(index);
    }
    std::sort(touched_.begin(), touched_.end());
    touched_.erase(std::unique(touched_.begin(), touched_.end()), touched_.end());
    return touched_;
  }
  const System& system = context.system;
  const std::array<int, 3> now{system.atoms.loads(), system.atoms.edits(),
                               system.migration.count()};
  const int groups = groups_of(*fix_);
  if (std::exchange(touched_at_, now) == now && (groups & dynamic_groups(*lmp_)) == 0)
    return touched_;
  touched_.clear();
  for (int index = 0; index < atom.nlocal; ++index) {
    if ((atom.mask[index] & groups) != 0) touched_.push_back(index);
  }
  return touched_;
}

std::string HostFix::cure() const {
  if (const auto* ours = dynamic_cast<const DeviceFix*>(fix_))
    return "do without " + ours->host_reason;
  return declared_.atoms == Atoms::all ? "use a fix that has a /gpu form"
                                       : "nothing: only its own atoms move";
}

}  // namespace tessera
