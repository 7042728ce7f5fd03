// The sub-styles of LAMMPS's hybrid force styles.
#pragma once

#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include "angle_hybrid.h"
#include "bond_hybrid.h"
#include "dihedral_hybrid.h"
#include "improper_hybrid.h"
#include "kspace.h"
#include "pair_hybrid_molecular.h"
#include "pair_hybrid_scaled.h"

namespace tessera {

// Names the protected members; it is never instantiated.
struct PairHybridMembers : LAMMPS_NS::PairHybridScaled {
  using PairHybrid::compute_tally, PairHybrid::keywords, PairHybrid::nstyles,
      PairHybrid::special_coul, PairHybrid::special_lj, PairHybrid::styles;
  using PairHybridScaled::scaleidx, PairHybridScaled::scaleval, PairHybridScaled::scalevars;
};

template <class Style>
struct SubStyle {
  Style* style;
  const char* name;
  double scale = 1;
  // Null where it has the global ones.
  const double* special_lj = nullptr;
  const double* special_coul = nullptr;
  const char* scale_variable = nullptr;  // null if the scale is a number
  bool calls_tally_computes = false;
};

// Each of these is empty unless the style is a hybrid. A class that another package derives from
// one does not count, since its compute() may do more.
inline std::vector<SubStyle<LAMMPS_NS::Pair>> sub_styles(const LAMMPS_NS::Pair& style) {
  using namespace LAMMPS_NS;
  using Members = PairHybridMembers;
  const std::type_info& type = typeid(style);
  const bool scaled = type == typeid(PairHybridScaled);
  if (!scaled && type != typeid(PairHybrid) && type != typeid(PairHybridOverlay) &&
      type != typeid(PairHybridMolecular)) {
    return {};
  }
  const auto& hybrid = static_cast<const PairHybrid&>(style);
  const double* scales =
      scaled ? static_cast<const PairHybridScaled&>(style).*&Members::scaleval : nullptr;
  std::vector<SubStyle<Pair>> all(hybrid.*&Members::nstyles);
  for (std::size_t k = 0; k < all.size(); ++k) {
    all[k] = {(hybrid.*&Members::styles)[k], (hybrid.*&Members::keywords)[k],
              scaled ? scales[k] : 1, (hybrid.*&Members::special_lj)[k],
              (hybrid.*&Members::special_coul)[k]};
    all[k].calls_tally_computes = (hybrid.*&Members::compute_tally)[k] != 0;
    if (!scaled) continue;
    const auto& with_factors = static_cast<const PairHybridScaled&>(style);
    if (const int variable = (with_factors.*&Members::scaleidx)[k]; variable >= 0)
      all[k].scale_variable = (with_factors.*&Members::scalevars)[variable].c_str();
  }
  return all;
}

// Nothing unless `part` is a sub-style of `style`.
inline std::optional<SubStyle<LAMMPS_NS::Pair>> as_sub_style(const LAMMPS_NS::Pair& style,
                                                             const LAMMPS_NS::Pair& part) {
  for (const SubStyle<LAMMPS_NS::Pair>& sub : sub_styles(style)) {
    if (sub.style == &part) return sub;
  }
  return std::nullopt;
}

template <class Hybrid, class Style>
std::vector<SubStyle<Style>> bonded_sub_styles(const Style& style) {
  if (typeid(style) != typeid(Hybrid)) return {};
  const auto& hybrid = static_cast<const Hybrid&>(style);
  std::vector<SubStyle<Style>> all(hybrid.nstyles);
  for (std::size_t k = 0; k < all.size(); ++k) all[k] = {hybrid.styles[k], hybrid.keywords[k]};
  return all;
}

inline auto sub_styles(const LAMMPS_NS::Bond& style) {
  return bonded_sub_styles<LAMMPS_NS::BondHybrid>(style);
}
inline auto sub_styles(const LAMMPS_NS::Angle& style) {
  return bonded_sub_styles<LAMMPS_NS::AngleHybrid>(style);
}
inline auto sub_styles(const LAMMPS_NS::Dihedral& style) {
  return bonded_sub_styles<LAMMPS_NS::DihedralHybrid>(style);
}
inline auto sub_styles(const LAMMPS_NS::Improper& style) {
  return bonded_sub_styles<LAMMPS_NS::ImproperHybrid>(style);
}
inline std::vector<SubStyle<LAMMPS_NS::KSpace>> sub_styles(const LAMMPS_NS::KSpace& /*style*/) {
  return {};
}

}  // namespace tessera
