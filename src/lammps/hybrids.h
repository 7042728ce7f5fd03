// The sub-styles of LAMMPS's hybrid force styles.
#pragma once

#include <optional>
#include <vector>

#include "angle.h"
#include "bond.h"
#include "dihedral.h"
#include "improper.h"
#include "kspace.h"
#include "pair.h"

namespace tessera {

// One sub-style of a hybrid, with what the hybrid keeps for it.
template <class Style>
struct SubStyle {
  Style* style;
  const char* name;
  double* scale = nullptr;               // only hybrid/scaled has one
  const char* scale_variable = nullptr;  // null if the scale is a number
  // Null where it has the global ones.
  const double* special_lj = nullptr;
  const double* special_coul = nullptr;
  bool calls_tally_computes = false;

  double factor() const { return scale != nullptr ? *scale : 1; }
};

// Each of these is empty unless the style is a hybrid. A class that another package derives from
// one does not count, since its compute() may do more.
template <class Style>
std::vector<SubStyle<Style>> sub_styles(const Style& style);
template <>
std::vector<SubStyle<LAMMPS_NS::Pair>> sub_styles(const LAMMPS_NS::Pair& style);
template <>
inline std::vector<SubStyle<LAMMPS_NS::KSpace>> sub_styles(const LAMMPS_NS::KSpace& /*style*/) {
  return {};
}

// Nothing unless `part` is a sub-style of `style`.
std::optional<SubStyle<LAMMPS_NS::Pair>> as_sub_style(const LAMMPS_NS::Pair& style,
                                                      const LAMMPS_NS::Pair& part);
// Whether a bonded style computes this type, under the style in use, which may be a hybrid.
template <class Style>
bool computes_type(const Style& style, const Style* in_use, int type);
// Clears a style's tallies, as its compute() would first.
template <class Style>
void clear_tallies(Style& style, int eflag, int vflag);

}  // namespace tessera
