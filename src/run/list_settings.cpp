#include "src/run/list_settings.h"

#include <algorithm>
#include <functional>

#include "atom.h"
#include "comm.h"
#include "domain.h"
#include "lib/runtime/tuning.h"
#include "neighbor.h"
#include "src/core/atoms/host_atoms.h"
#include "src/run/wrapping.h"
#include "update.h"

namespace tessera {
namespace {

// At twice the user's skin, LAMMPS's own ghosts still cover every atom that has left the box.
constexpr double max_skin_growth = 2;
constexpr int max_first_interval = 20;

double longest_move(const LAMMPS_NS::LAMMPS& lmp) {
  const Vec3d* velocity = as_vectors(lmp.atom->v);
  double fastest_sq = 0;
  for (int atom = 0; atom < lmp.atom->nlocal; ++atom)
    fastest_sq = max(fastest_sq, norm_sq(velocity[atom]));
  return std::sqrt(fastest_sq) * std::fabs(lmp.update->dt);
}

// As a callback of fix external does. Every interval divides step 0.
bool device_fix_needs_ghosts(const LAMMPS_NS::LAMMPS& lmp) {
  const std::vector<DeviceFix*> fixes = device_fixes(lmp);
  return std::any_of(fixes.begin(), fixes.end(), [](const DeviceFix* fix) {
    return fix->access_at(Hook::post_force, 0).ghosts;
  });
}

}  // namespace

NeighborRules neighbor_rules(LAMMPS_NS::LAMMPS& lmp, const HostReaders& readers,
                             const HostCode& host_code, bool named_double) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp.neighbor;
  // A rebuild shrink-wraps the box and drops atoms outside it, so its step shows in the results.
  const bool shrink_wrapped = lmp.domain->nonperiodic == 2;
  // Only LAMMPS's own exchange keeps the atoms of `atom_modify first` in front.
  const bool ordered = lmp.comm->nprocs > 1 && lmp.atom->firstgroupname != nullptr;
  const bool exact = named_double && (!host_code.empty() || wrapping_matters(lmp, readers));
  // Here LAMMPS's ghosts would otherwise cost an extra rebuild, which wraps the atoms.
  const bool settles = (lmp.comm->nprocs > 1 || lmp.comm->style == LAMMPS_NS::Comm::TILED) &&
                       (readers.reads_whole_atoms() || device_fix_needs_ghosts(lmp)) &&
                       !host_code.ghosts_last();

  NeighborRules rules{neighbor.every, neighbor.delay, neighbor.dist_check != 0,
                      neighbor.build_once != 0};
  rules.on_host = shrink_wrapped || drops_atoms(lmp) || ordered || (exact && settles) ||
                  host_code.acts_in_rebuilds();
  rules.as_cpu = rules.on_host || exact || host_code.ghosts_last();
  const LAMMPS_NS::Domain& domain = *lmp.domain;
  if (domain.box_change_size + domain.box_change_shape != 0 && read_box(lmp).periodic != Vec3i{})
    rules.moving_box = domain.triclinic != 0 ? MovingBox::triclinic : MovingBox::orthogonal;
  return rules;
}

Ranges SkinChoice::ranges(const StyleSet& styles, const LAMMPS_NS::LAMMPS& lmp, System& system,
                          const NeighborRules& rules, RebuildSchedule& schedule) {
  Ranges ranges = styles.ranges();
  if (!rules.is_free()) return ranges;
  if (std::exchange(chosen_at_load_, system.atoms.loads()) != system.atoms.loads()) {
    const double closing = 2 * system.ranks.largest(longest_move(lmp));
    const bool has_room = !system.ranks.any(
        lmp.atom->nlocal > tuning::most_atoms_with_grown_skin(system.device.properties()));
    // On several ranks a rebuild costs far more.
    const bool may_shrink =
        !system.ranks.several() && std::any_of(styles.all().begin(), styles.all().end(),
                                               std::mem_fn(&ForceStyle::has_dear_pairs));
    skin_ = std::clamp(tuning::steps_per_list * closing,
                       ranges.skin * (may_shrink ? tuning::least_skin_of_dear_pairs : 1),
                       ranges.skin * (has_room ? max_skin_growth : 1));
    const double steps = closing > 0 ? skin_ / closing : max_first_interval;
    schedule.guess_interval(static_cast<int>(min<double>(max_first_interval, steps)));
  }
  ranges.skin = skin_;
  return ranges;
}

}  // namespace tessera
