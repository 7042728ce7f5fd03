#include "src/core/neighbor_settings.h"

#include <algorithm>

#include "atom.h"
#include "group.h"
#include "neighbor.h"

namespace tessera {

ExclusionRules read_exclusions(const LAMMPS_NS::LAMMPS& lmp) {
  using Kind = GroupRule::Kind;
  const LAMMPS_NS::Neighbor& neighbor = *lmp.neighbor;
  const int* bit = lmp.group->bitmask;
  ExclusionRules rules{lmp.atom->ntypes, {}, {}};
  for (int i = 1; i <= rules.types; ++i) {
    for (int j = 1; j <= rules.types; ++j)
      rules.type_pairs.push_back(neighbor.nex_type > 0 && neighbor.ex_type[i][j] != 0 ? 1 : 0);
  }
  for (int rule = 0; rule < neighbor.nex_group; ++rule) {
    rules.groups.push_back(
        {Kind::between_groups, bit[neighbor.ex1_group[rule]], bit[neighbor.ex2_group[rule]]});
  }
  for (int rule = 0; rule < neighbor.nex_mol; ++rule) {
    rules.groups.push_back(
        {neighbor.ex_mol_intra[rule] != 0 ? Kind::same_molecule : Kind::different_molecules,
         bit[neighbor.ex_mol_group[rule]], 0});
  }
  if (neighbor.includegroup != 0)
    rules.groups.push_back({Kind::outside_group, bit[neighbor.includegroup], 0});
  return rules;
}

ExclusionRules read_exclusions(const LAMMPS_NS::LAMMPS& lmp, const std::vector<bool>& handled) {
  ExclusionRules rules = read_exclusions(lmp);
  for (std::size_t pair = 0; pair < handled.size(); ++pair) {
    if (!handled[pair]) rules.type_pairs[pair] = 1;
  }
  if (std::count(rules.type_pairs.begin(), rules.type_pairs.end(), 1) == 0)
    rules.type_pairs.clear();
  return rules;
}

NeighborQuery query_of_usual_list(const LAMMPS_NS::LAMMPS& lmp, double cutoff) {
  NeighborQuery query{
      cutoff, {}, read_exclusions(lmp), 1U << static_cast<unsigned>(PairKind::excluded)};
  if (lmp.neighbor->nex_type == 0) query.exclusions.type_pairs.clear();
  for (int i = 1; i <= lmp.atom->ntypes; ++i) {
    const double* row = lmp.neighbor->cutneighsq[i];
    query.listed_sq.insert(query.listed_sq.end(), row + 1, row + 1 + lmp.atom->ntypes);
  }
  return query;
}

}  // namespace tessera
