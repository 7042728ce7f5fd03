#include "src/run/list_settings.h"

#include <algorithm>
#include <functional>

#include "atom.h"
#include "comm.h"
#include "domain.h"
#include "lib/runtime/tuning.h"
#include "modify.h"
#include "neighbor.h"
#include "src/core/atoms/host_atoms.h"
#include "src/lammps/boundaries.h"
#include "src/lammps/lists.h"
#include "src/run/edits/atom_edits.h"
#include "src/run/wrapping.h"
#include "src/styles/pair/own/lambda_pair.h"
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

// Whether atoms must be wrapped on the CPU's steps.
bool wraps_exactly(LAMMPS_NS::LAMMPS& lmp, const Context& context, const HostReaders& readers,
                   const HostCode& host_code) {
  // A minimizer waits for each evaluation anyway, so it has nothing to gain from predictions.
  return minimizes(lmp) || (context.precision.is_named_double() &&
                            (!host_code.empty() || !AtomEdits::fixes(lmp).empty() ||
                             faces_act(lmp) || wrapping_matters(lmp, readers)));
}

// A shrink-wrap keeps the tilts, so it changes the slant of the faces that lean along its axis.
bool wrap_slants_open_face(const LAMMPS_NS::LAMMPS& lmp) {
  const FaceRules faces = read_face_rules(*lmp.domain);
  const Box box = read_box(lmp);
  const bool slants_x =
      (faces.wraps(1) && box.cell.xy != 0) || (faces.wraps(2) && box.cell.xz != 0);
  const bool slants_y = faces.wraps(2) && box.cell.yz != 0;
  return ((slants_x || slants_y) && box.periodic.x == 0) || (slants_y && box.periodic.y == 0);
}

bool has_no_cutoff(const ForceStyle* style) {
  const auto* pair = dynamic_cast<const LambdaPair*>(style);
  return pair != nullptr && pair->spans_box();
}

std::optional<RebuildCause> need_of_host(const LAMMPS_NS::LAMMPS& lmp, const StyleSet& styles) {
  // Only LAMMPS's own exchange keeps those atoms in front.
  if (lmp.comm->nprocs > 1 && lmp.atom->firstgroupname != nullptr)
    return {{"atom_modify first", "leave it out, or use one rank"}};
  if (wrap_slants_open_face(lmp))
    return {{"tilted open faces", "use no tilt between two axes that are not periodic"}};
  if (lmp.domain->nonperiodic == 2 &&
      std::any_of(styles.all().begin(), styles.all().end(), has_no_cutoff))
    return {{"a pair with no cutoff", "use fixed boundaries, not shrink-wrapped ones"}};
  return std::nullopt;
}

MovingBox motion_of_box(const LAMMPS_NS::LAMMPS& lmp) {
  const LAMMPS_NS::Domain& domain = *lmp.domain;
  if (domain.box_change_size + domain.box_change_shape == 0) return MovingBox::none;
  if (read_box(lmp).periodic == Vec3i{}) return MovingBox::not_periodic;
  return domain.triclinic != 0 ? MovingBox::triclinic : MovingBox::orthogonal;
}

}  // namespace

bool faces_act(const LAMMPS_NS::LAMMPS& lmp) {
  return lmp.domain->nonperiodic == 2 || drops_atoms(lmp);
}

bool ghosts_would_shift_wraps(LAMMPS_NS::LAMMPS& lmp, const Context& context,
                              const HostReaders& readers, const HostCode& host_code) {
  return (lmp.comm->nprocs > 1 || lmp.comm->style == LAMMPS_NS::Comm::TILED) &&
         wraps_exactly(lmp, context, readers, host_code);
}

std::pair<NeighborRules, std::optional<RebuildCause>> neighbor_rules(LAMMPS_NS::LAMMPS& lmp,
                                                                     const Context& context,
                                                                     const HostReaders& readers,
                                                                     const HostCode& host_code) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp.neighbor;
  const bool exact = wraps_exactly(lmp, context, readers, host_code);
  const std::optional<RebuildCause> cause = need_of_host(lmp, context.styles);
  NeighborRules rules{neighbor.every, neighbor.delay, neighbor.dist_check != 0,
                      neighbor.build_once != 0};
  rules.on_host = cause || host_code.acts_in_rebuilds();
  rules.as_cpu = rules.on_host || exact || host_code.ghosts_last();
  rules.drops_atoms = drops_atoms(lmp) && can_follow_atom_count(lmp);
  rules.moving_box = motion_of_box(lmp);
  rules.defers_migration = lmp.comm->nprocs > 1 && !rules.as_cpu && host_code.empty() &&
                           AtomEdits::fixes(lmp).empty() && !wrapping_matters(lmp, readers);
  return {rules, cause};
}

Ranges SkinChoice::ranges(StyleSet& styles, const LAMMPS_NS::LAMMPS& lmp, System& system,
                          const NeighborRules& rules, RebuildSchedule& schedule) {
  Ranges ranges = styles.ranges();
  if (rules.defers_migration) ranges.leeway = tuning::leeway_in_reaches * ranges.short_reach();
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
