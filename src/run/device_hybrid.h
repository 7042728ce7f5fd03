// Stands in for the compute() of a hybrid whose sub-styles are all on the device. LAMMPS's own
// wants each sub-style's results at once, and makes passes over all forces or all bonds.
#pragma once

#include <algorithm>
#include <type_traits>

#include "force.h"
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

// Whether a kind of style may have centroid virials apart from its plain per-atom ones.
template <class Style>
constexpr bool may_have_centroid_virials =
    !std::is_same_v<Style, LAMMPS_NS::Bond> && !std::is_same_v<Style, LAMMPS_NS::KSpace>;

// Adds the device sub-styles' tallies to the hybrid's, which may already hold a dihedral's 1-4
// terms, or those of its CPU sub-styles.
template <class Style>
void sum_hybrid_tallies(Style& hybrid, int eflag, int vflag, int atoms) {
  Request request = request_of(eflag, vflag);
  if constexpr (may_have_centroid_virials<Style>) {
    request.centroid_virial &= hybrid.centroidstressflag == LAMMPS_NS::CENTROID_AVAIL;
    if (request.centroid_virial) request.atom_virial = (vflag & LAMMPS_NS::VIRIAL_ATOM) != 0;
  }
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
    if constexpr (may_have_centroid_virials<Style>) {
      for (int atom = 0; request.centroid_virial && atom < atoms; ++atom) {
        if (part.centroidstressflag == LAMMPS_NS::CENTROID_AVAIL) {
          add(part.cvatom[atom], 9, hybrid.cvatom[atom]);
        } else {
          add(part.vatom[atom], 6, hybrid.cvatom[atom]);
          add(part.vatom[atom] + 3, 3, hybrid.cvatom[atom] + 6);
        }
      }
    }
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
