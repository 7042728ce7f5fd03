#include "src/run/obstacles.h"

#include "compute.h"
#include "error.h"
#include "fix.h"
#include "modify.h"
#include "src/core/device_fix.h"
#include "src/core/formulas.h"
#include "src/lammps/style_names.h"
#include "src/run/device_hybrid.h"
#include "src/run/fix_gpu.h"
#include "src/run/host_steps.h"
#include "src/run/scale_factors.h"
#include "src/styles/pair/device_pair.h"
#include "src/styles/pair/read_on_host.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS::FixConst;

// A fix that acts only at the end of a step gets the atoms on the steps when it is due.
constexpr int inside_step = INITIAL_INTEGRATE | POST_INTEGRATE | PRE_EXCHANGE | PRE_NEIGHBOR |
                            POST_NEIGHBOR | PRE_FORCE | PRE_REVERSE | POST_FORCE | FINAL_INTEGRATE;

template <class Style>
std::string on_host(const Style* style, const std::string& name) {
  const auto* ours = dynamic_cast<const ForceStyle*>(style);
  return ours != nullptr ? name + " on the CPU for " + ours->cpu_reason() : name;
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

void add_fixes(const LAMMPS_NS::LAMMPS& lmp, std::vector<std::string>& obstacles) {
  for (int index = 0; index < lmp.modify->nfix; ++index) {
    const LAMMPS_NS::Fix* fix = lmp.modify->fix[index];
    const std::string name = fmt::format("fix {} {}", fix->id, fix->style);
    if (const auto* device_fix = dynamic_cast<const DeviceFix*>(fix)) {
      const std::string reason = device_fix->obstacle();
      if (!reason.empty()) obstacles.push_back(fmt::format("{} with {}", name, reason));
    } else if (std::string(fix->style) == "GROUP") {
      // It has no mask: LAMMPS calls it by name, before the other fixes that act on forces.
      const std::string id = fix->id;  // GROUP_name
      obstacles.push_back("dynamic group " + id.substr(id.find('_') + 1));
    } else if (const std::optional<int> interval = HostSteps::interval_of(*fix)) {
      if (*interval >= HostSteps::least_interval) continue;
      obstacles.push_back(
          fmt::format("{} with an interval under {}", name, HostSteps::least_interval));
    } else if (dynamic_cast<const FixGPU*>(fix) == nullptr && !acts_in_announced_rebuilds(*fix) &&
               ((lmp.modify->fmask[index] & inside_step) != 0 || fix->box_change != 0 ||
                fix->force_reneighbor != 0)) {
      obstacles.push_back(name);
    }
  }
}

}  // namespace

bool acts_in_announced_rebuilds(const LAMMPS_NS::Fix& fix) {
  return std::string(fix.style) == "balance" && fix.force_reneighbor != 0;
}

std::vector<std::string> force_styles_on_host(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<std::string> styles;
  for_each_force_style(lmp, [&](auto& style, const char* kind, const std::string& name) {
    if (on_device(&style) != nullptr || is_placeholder(name)) return;
    const auto subs = sub_styles(style);
    if (subs.empty()) styles.push_back(fmt::format("{}_style {}", kind, on_host(&style, name)));
    for (const auto& sub : subs) {
      if (!needs_host(sub)) continue;
      add_once(styles,
               fmt::format("{}_style {} with {}", kind, name, on_host(sub.style, sub.name)));
    }
  });
  return styles;
}

bool forces_involve_host(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<std::string> causes = force_styles_on_host(lmp);
  add_host_reader(lmp.force->pair, causes);
  // Fix GPU has one of those hooks, and does nothing to the atoms in it.
  return !causes.empty() || lmp.modify->n_pre_force > 0 || lmp.modify->n_pre_reverse > 1;
}

std::vector<std::string> obstacles_to_residence(LAMMPS_NS::LAMMPS* lmp, const Options& options) {
  if (options.step == Options::Step::offload) return {"package gpu step offload"};
  std::vector<std::string> obstacles = force_styles_on_host(*lmp);
  if (uses_host_list(lmp->force->pair))
    obstacles.insert(obstacles.begin(), "package gpu neigh no or hybrid");
  for (const std::string& name : scale_variables(*lmp)) {
    if (!follows_from_clock(*lmp, name))
      obstacles.push_back("pair_style hybrid/scaled with variable " + name);
  }
  add_fixes(*lmp, obstacles);
  add_host_reader(lmp->force->pair, obstacles);
  for (const LAMMPS_NS::Compute* compute : lmp->modify->get_compute_list()) {
    const bool wants_centroid_stress = (compute->pressatomflag & 2) != 0;
    if (wants_centroid_stress)
      obstacles.push_back(fmt::format("compute {} {}", compute->id, compute->style));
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
