#include "src/lammps/hybrids.h"

#include <typeinfo>

#include "angle_hybrid.h"
#include "bond_hybrid.h"
#include "dihedral_hybrid.h"
#include "improper_hybrid.h"
#include "pair_hybrid_molecular.h"
#include "pair_hybrid_scaled.h"

namespace tessera {

using namespace LAMMPS_NS;

// These only name the hybrid of each kind.
BondHybrid hybrid_of(const Bond&);
AngleHybrid hybrid_of(const Angle&);
DihedralHybrid hybrid_of(const Dihedral&);
ImproperHybrid hybrid_of(const Improper&);

template <class Style>
std::vector<SubStyle<Style>> sub_styles(const Style& style) {
  using Hybrid = decltype(hybrid_of(style));
  if (typeid(style) != typeid(Hybrid)) return {};
  const auto& hybrid = static_cast<const Hybrid&>(style);
  std::vector<SubStyle<Style>> all(hybrid.nstyles);
  for (std::size_t k = 0; k < all.size(); ++k) all[k] = {hybrid.styles[k], hybrid.keywords[k]};
  return all;
}

template <>
std::vector<SubStyle<Pair>> sub_styles(const Pair& style) {
  const std::type_info& type = typeid(style);
  const bool scaled = type == typeid(PairHybridScaled);
  if (!scaled && type != typeid(PairHybrid) && type != typeid(PairHybridOverlay) &&
      type != typeid(PairHybridMolecular)) {
    return {};
  }
  const auto& hybrid = static_cast<const PairHybrid&>(style);
  std::vector<SubStyle<Pair>> all(hybrid.nstyles);
  for (std::size_t k = 0; k < all.size(); ++k) {
    all[k] = {hybrid.styles[k], hybrid.keywords[k]};
    all[k].special_lj = hybrid.special_lj[k];
    all[k].special_coul = hybrid.special_coul[k];
    all[k].calls_tally_computes = hybrid.compute_tally[k] != 0;
    if (!scaled) continue;
    const auto& factors = static_cast<const PairHybridScaled&>(style);
    all[k].scale = factors.scaleval + k;
    if (factors.scaleidx[k] >= 0)
      all[k].scale_variable = factors.scalevars[factors.scaleidx[k]].c_str();
  }
  return all;
}

std::optional<SubStyle<Pair>> as_sub_style(const Pair& style, const Pair& part) {
  for (const SubStyle<Pair>& sub : sub_styles(style)) {
    if (sub.style == &part) return sub;
  }
  return std::nullopt;
}

template <class Style>
bool computes_type(const Style& style, const Style* in_use, int type) {
  const auto* hybrid = dynamic_cast<const decltype(hybrid_of(style))*>(in_use);
  return hybrid == nullptr ||
         (hybrid->map[type] >= 0 && hybrid->styles[hybrid->map[type]] == &style);
}

template <class Style>
void clear_tallies(Style& style, int eflag, int vflag) {
  style.ev_init(eflag, vflag, 1);
}

template std::vector<SubStyle<Bond>> sub_styles(const Bond&);
template std::vector<SubStyle<Angle>> sub_styles(const Angle&);
template std::vector<SubStyle<Dihedral>> sub_styles(const Dihedral&);
template std::vector<SubStyle<Improper>> sub_styles(const Improper&);
template bool computes_type(const Bond&, const Bond*, int);
template bool computes_type(const Angle&, const Angle*, int);
template bool computes_type(const Dihedral&, const Dihedral*, int);
template bool computes_type(const Improper&, const Improper*, int);
template void clear_tallies(Pair&, int, int);
template void clear_tallies(KSpace&, int, int);
template void clear_tallies(Bond&, int, int);
template void clear_tallies(Angle&, int, int);
template void clear_tallies(Dihedral&, int, int);
template void clear_tallies(Improper&, int, int);

}  // namespace tessera
