#include "src/run/obstacles.h"

#include "domain.h"
#include "error.h"
#include "fix.h"
#include "min.h"
#include "modify.h"
#include "src/core/charge_fix.h"
#include "src/core/formulas.h"
#include "src/core/host_fix.h"
#include "src/lammps/lists.h"
#include "src/lammps/minimizers.h"
#include "src/lammps/style_names.h"
#include "src/run/device_hybrid.h"
#include "src/run/fix_gpu.h"
#include "src/run/host_steps.h"
#include "src/run/host_styles.h"
#include "src/run/scale_factors.h"
#include "src/styles/pair/device_pair.h"
#include "src/styles/pair/read_on_host.h"

namespace tessera {
namespace {

// The pairs are most of a step, so without them the atoms are better off on the host.
bool has_pairs_on_device(const LAMMPS_NS::Force& force) {
  if (force.pair == nullptr || is_placeholder(force.pair_style)) return true;
  const auto subs = sub_styles(*force.pair);
  return on_device(force.pair) != nullptr || is_device_hybrid(*force.pair) ||
         std::any_of(subs.begin(), subs.end(),
                     [](auto& sub) { return on_device(sub.style) != nullptr; });
}

// A resident step runs the host's sub-styles beside the device's, so none may wait for a density.
bool passes_densities_through_host(const LAMMPS_NS::Force& force) {
  if (force.pair == nullptr) return false;
  bool sums = false;
  bool on_host = false;
  for (const auto& sub : sub_styles(*force.pair)) {
    const auto is = [&](const char* name) { return LAMMPS_NS::utils::strmatch(sub.name, name); };
    sums |= is("/rhosum");
    on_host |= needs_host(sub) && (is("^sph/") || is("^mdpd"));
  }
  return sums && on_host;
}

// A fix that changes the box moves the rigid bodies along. A granular wall reads their masses.
bool must_run_together(const LAMMPS_NS::Fix& a, const LAMMPS_NS::Fix& b) {
  constexpr int reshapes = LAMMPS_NS::Fix::BOX_CHANGE_SIZE | LAMMPS_NS::Fix::BOX_CHANGE_SHAPE;
  const auto moves = [](const LAMMPS_NS::Fix& box, const LAMMPS_NS::Fix& bodies) {
    return ((box.box_change & reshapes) != 0 || among(box.style, "wall/gran wall/gran/region")) &&
           bodies.rigid_flag != 0;
  };
  return moves(a, b) || moves(b, a);
}

bool uses_host_list(const LAMMPS_NS::Pair* pair) {
  if (pair == nullptr) return false;
  if (const auto* ours = dynamic_cast<const DevicePair*>(pair)) return ours->uses_host_list();
  const auto subs = sub_styles(*pair);
  return std::any_of(subs.begin(), subs.end(), [](auto& sub) { return uses_host_list(sub.style); });
}

void add_host_reader(const LAMMPS_NS::Pair* pair, std::vector<std::string>& obstacles) {
  if (pair == nullptr) return;
  for (const auto& sub : sub_styles(*pair)) add_host_reader(sub.style, obstacles);
  const auto* style = dynamic_cast<const ReadOnHost*>(pair);
  if (style != nullptr && !style->host_reader().empty()) add_once(obstacles, style->host_reader());
}

// Whether the run needs the flow that the fix sets, which the device then would not know.
bool sets_flow(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Fix& fix) {
  return LAMMPS_NS::utils::strmatch(fix.style, "^deform") &&
         (lmp.domain->deform_vremap != 0 ||
          !lmp.modify->get_compute_by_style("^temp/deform").empty() ||
          !lmp.modify->get_fix_by_style("sllod").empty());
}

void add_fixes(const LAMMPS_NS::LAMMPS& lmp, std::vector<std::string>& obstacles) {
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    if (device_form(fix) != nullptr) continue;
    if (sets_flow(lmp, *fix)) obstacles.push_back(described(*fix));
    // It does all the work for most atoms, and they must not count towards a rebuild.
    if (among(fix->style, "srd")) obstacles.push_back(command_of(*fix));
    // It weighs its moves by the energies of the steps themselves.
    if (among(fix->style, "hmc") && !HostSteps::takes(*fix)) {
      obstacles.push_back(
          fmt::format("{} with an interval under {}", command_of(*fix), HostSteps::least_interval));
    }
  }
}

// The others add the same forces as in dynamics.
std::string reason_in_minimization(const LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::Fix& fix) {
  if (among(fix.style, "rattle")) return "its restraints in a minimization";
  if (among(fix.style, "ti/spring")) return "a coupling that stands still in a minimization";
  if (dynamic_cast<ChargeFix*>(&fix) != nullptr) return "";
  return (hooks_of(lmp, fix) & LAMMPS_NS::FixConst::POST_FORCE) != 0 ? "" : "nothing to do";
}

}  // namespace

// A fix's obstacle may depend on where the others run.
void place_fixes(const LAMMPS_NS::LAMMPS& lmp) {
  const std::vector<LAMMPS_NS::Fix*> fixes = all_fixes(lmp.modify);
  for (LAMMPS_NS::Fix* fix : fixes) {
    if (auto* ours = dynamic_cast<DeviceFix*>(fix))
      ours->host_reason = minimizes(lmp) ? reason_in_minimization(lmp, *fix) : "";
  }
  for (bool moved = true; std::exchange(moved, false);) {
    for (const LAMMPS_NS::Fix* fix : fixes) {
      DeviceFix* ours = device_form(fix);
      if (ours == nullptr) continue;
      std::string reason = ours->obstacle();
      for (const LAMMPS_NS::Fix* other : fixes) {
        if (reason.empty() && device_form(other) == nullptr && must_run_together(*fix, *other))
          reason = command_of(*other) + " on the host";
      }
      ours->host_reason = reason;
      moved |= !reason.empty();
    }
  }
}

bool forces_involve_host(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<std::string> causes = force_styles_on_host(lmp);
  add_host_reader(lmp.force->pair, causes);
  // Fix GPU has one of those hooks, and does nothing to the atoms in it.
  return !causes.empty() || lmp.modify->n_pre_force > 0 || lmp.modify->n_pre_reverse > 1;
}

std::vector<std::string> obstacles_to_residence(LAMMPS_NS::LAMMPS* lmp, const Options& options) {
  if (options.step == Options::Step::offload) return {"package gpu step offload"};
  std::vector<std::string> obstacles;
  if (uses_host_list(lmp->force->pair)) obstacles.emplace_back("package gpu neigh no or hybrid");
  if (!has_pairs_on_device(*lmp->force) || passes_densities_through_host(*lmp->force)) {
    for (const std::string& style : force_styles_on_host(*lmp)) obstacles.push_back(style);
  }
  for (const std::string& name : scale_variables(*lmp)) {
    if (!follows_from_clock(*lmp, name))
      obstacles.push_back("pair_style hybrid/scaled with variable " + name);
  }
  add_fixes(*lmp, obstacles);
  add_host_reader(lmp->force->pair, obstacles);
  return obstacles;
}

std::vector<std::string> obstacles_to_minimization(LAMMPS_NS::LAMMPS* lmp, const Options& options) {
  place_fixes(*lmp);
  std::vector<std::string> obstacles = obstacles_to_residence(lmp, options);
  if (dynamic_cast<DeviceMinimizer*>(lmp->update->minimize) == nullptr)
    obstacles.push_back(fmt::format("min_style {}", lmp->update->minimize_style));
  if (has_extra_atom_coordinates(*lmp->update->minimize))
    obstacles.push_back(fmt::format("pair_style {}", lmp->force->pair_style));
  int dilated = 0;
  for (LAMMPS_NS::Fix* fix : all_fixes(lmp->modify)) {
    if ((lmp->modify->get_fix_mask(fix) & LAMMPS_NS::FixConst::MIN_ENERGY) == 0) continue;
    const std::optional<BoxRelaxMembers> relax = members_of_box_relax(*fix);
    if (!relax || (dilated != 0 && dilated != relax->dilated_group))
      obstacles.push_back(command_of(*fix));
    if (relax) dilated = relax->dilated_group;
  }
  return obstacles;
}

std::string describe_step_mode(LAMMPS_NS::LAMMPS* lmp, const Options& options,
                               const std::vector<std::string>& obstacles) {
  if (obstacles.empty()) return "resident";
  const std::string causes = LAMMPS_NS::utils::join_words(obstacles, ", ");
  if (options.step == Options::Step::resident) {
    lmp->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                    "Tessera cannot keep this run resident, because of: " + causes +
                        ". Remove these, or use package gpu with step auto");
  }
  return "offload (" + causes + ")";
}

}  // namespace tessera
