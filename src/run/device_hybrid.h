// Stands in for the compute() of a hybrid whose sub-styles are all on the device. LAMMPS's own
// wants each sub-style's results at once, and makes passes over all forces or all bonds.
#pragma once

#include <algorithm>
#include <type_traits>

#include "src/core/force_style.h"
#include "src/core/force_styles.h"
#include "src/lammps/hybrids.h"

namespace tessera {

template <class Style>
bool needs_host(const SubStyle<Style>& sub) {
  return on_device(sub.style) == nullptr && !is_placeholder(sub.name);
}

template <class Style>
bool is_device_hybrid(const Style& style) {
  const auto subs = sub_styles(style);
  return !subs.empty() && std::none_of(subs.begin(), subs.end(), needs_host<Style>);
}

// Calls visit(sub) for each sub-style that computes on the device.
template <class Style, class Visit>
void for_each_device_sub_style(const Style& hybrid, Visit visit) {
  for (const SubStyle<Style>& sub : sub_styles(hybrid)) {
    const ForceStyle* style = on_device(sub.style);
    if (style != nullptr && style->computes()) visit(sub);
  }
}

// Adds the device sub-styles' tallies to the hybrid's, which may already hold a dihedral's 1-4
// terms, or those of its CPU sub-styles.
template <class Style>
void sum_hybrid_tallies(Style& hybrid, Request request, int atoms) {
  for_each_device_sub_style(hybrid, [&](const SubStyle<Style>& sub) {
    const auto add = [&](const double* from, int count, double* to) {
      for (int k = 0; k < count; ++k) to[k] += sub.factor() * from[k];
    };
    const Style& part = *sub.style;
    if (request.energy) {
      if constexpr (std::is_same_v<Style, LAMMPS_NS::Pair>) {
        add(&part.eng_vdwl, 1, &hybrid.eng_vdwl);
        add(&part.eng_coul, 1, &hybrid.eng_coul);
      } else {
        add(&part.energy, 1, &hybrid.energy);
      }
    }
    if (request.virial) add(part.virial, 6, hybrid.virial);
    if (request.atom_energy) add(part.eatom, atoms, hybrid.eatom);
    for (int atom = 0; request.atom_virial && atom < atoms; ++atom)
      add(part.vatom[atom], 6, hybrid.vatom[atom]);
  });
}

// Calls visit(hybrid) for each hybrid whose sub-styles are all on the device.
template <class Visit>
void for_each_device_hybrid(const LAMMPS_NS::LAMMPS& lmp, Visit visit) {
  for_each_force_style(lmp, [&](auto& style, const char* /*kind*/, const std::string& /*name*/) {
    if (is_device_hybrid(style)) visit(style);
  });
}

}  // namespace tessera
