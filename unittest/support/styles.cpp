#include "unittest/support/styles.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <typeinfo>

#include "angle.h"
#include "bond.h"
#include "dihedral.h"
#include "force.h"
#include "improper.h"
#include "kspace.h"
#include "lammps.h"
#include "library.h"
#include "src/lammps/hybrids.h"

namespace tessera::test {
namespace {

constexpr std::string_view kSuffix = "/gpu";

std::set<Style> find_registered_styles() {
  const Simulation simulation;
  std::set<Style> styles;
  for (const char* category : {"atom", "integrate", "minimize", "pair", "bond", "angle", "dihedral",
                               "improper", "kspace", "fix", "compute", "region", "dump"}) {
    for (int i = 0; i < lammps_style_count(simulation.lammps(), category); ++i) {
      std::array<char, 128> buffer{};
      lammps_style_name(simulation.lammps(), category, i, buffer.data(), buffer.size());
      const std::string name = buffer.data();
      const size_t suffix = name.rfind(kSuffix);
      if (suffix != std::string::npos) styles.emplace(category, name.substr(0, suffix));
    }
  }
  for (const std::string& name : stock_pair_styles_on_cpu()) styles.erase({"pair", name});
  return styles;
}

template <typename Object>
bool is_from_plugin(const Object* object) {
  return object && std::string_view(typeid(*object).name()).find("tessera") != std::string::npos;
}

bool is_on_device(LAMMPS_NS::Force& force, const std::string& category, const std::string& name) {
  if (category == "pair") return is_from_plugin(force.pair_match(name, 1, 1));
  if (category == "kspace") return is_from_plugin(force.kspace_match(name, 1));
  if (category == "bond") return is_from_plugin(force.bond_match(name));
  if (category == "angle") return is_from_plugin(force.angle_match(name));
  if (category == "dihedral") return is_from_plugin(force.dihedral_match(name));
  if (category == "improper") return is_from_plugin(force.improper_match(name));
  return false;
}

}  // namespace

std::vector<std::string> stock_pair_styles_on_cpu() { return words("amoeba hippo"); }

const std::set<Style>& registered_styles() {
  static const std::set<Style> styles = find_registered_styles();
  return styles;
}

std::set<Style> styles_on_device(const Simulation& simulation) {
  LAMMPS_NS::Force& force = *simulation.lammps()->force;
  std::set<Style> styles;
  for (const auto& [category, name] : registered_styles()) {
    // A hybrid keeps its sub-styles' names as they were typed.
    if (is_on_device(force, category, name) ||
        is_on_device(force, category, name + std::string(kSuffix))) {
      styles.emplace(category, name);
    }
  }
  return styles;
}

bool has_host_force_style(const Simulation& simulation) {
  const LAMMPS_NS::Force& force = *simulation.lammps()->force;
  const auto on_host = [](const auto* style, const std::string& name) {
    if (!style) return false;
    const auto subs = sub_styles(*style);
    if (subs.empty()) return !is_from_plugin(style) && name != "zero";
    return std::any_of(subs.begin(), subs.end(), [](const auto& sub) {
      return !is_from_plugin(sub.style) && std::string_view(sub.name) != "zero";
    });
  };
  return on_host(force.pair, force.pair_style) || on_host(force.kspace, force.kspace_style) ||
         on_host(force.bond, force.bond_style) || on_host(force.angle, force.angle_style) ||
         on_host(force.dihedral, force.dihedral_style) ||
         on_host(force.improper, force.improper_style);
}

}  // namespace tessera::test
