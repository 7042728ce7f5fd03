#include "src/styles/bonded/charmm_end_pairs.h"

#include "atom.h"
#include "force.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/context.h"
#include "src/styles/bonded/topology_reader.h"

namespace tessera {

CharmmEndPairs::CharmmEndPairs(LAMMPS_NS::LAMMPS* lmp, const Source& source)
    : TalliedToPair(lmp), source_(source) {
  term_ = std::make_unique<BondedTerm<CharmmEndPair>>(context().system, "1-4 pairs");
}

bool CharmmEndPairs::update_term() {
  if (std::exchange(uploaded_, true)) return false;
  const int types = lammps_->atom->ntypes;
  std::vector<CharmmEndPair<double>> weights;
  for (int type = 1; type <= lammps_->atom->ndihedraltypes; ++type) {
    weights.push_back({1.0 * types, source_.type_is_set[type] != 0 ? source_.weight[type] : 0,
                       lammps_->force->qqrd2e, source_.distance_dielectric ? 1.0 : 0.0,
                       source_.inverse_switch_area, source_.inverse_coulomb_cutoff});
  }
  term_->set_coefficients(weights);

  std::vector<CharmmEndPair<double>::Row> pairs;
  for (int i = 1; i <= types; ++i) {
    for (int j = 1; j <= types; ++j) {
      const double six = source_.six[i][j];
      const double sigma_6 = six != 0 ? source_.twelve[i][j] / six : 0;
      pairs.push_back({sigma_6 != 0 ? six / sigma_6 : 0, std::cbrt(sigma_6)});
    }
  }
  term_->set_rows(pairs, 0);
  return false;
}

HostTopology CharmmEndPairs::read_ends(AtomSelection holders) const {
  const HostTopology torsions = read_topology(*lammps_, source_.style, holders);
  HostTopology ends;
  for (std::size_t k = 0; k < torsions.ids.size(); ++k) {
    if (source_.weight[torsions.holdings[k].type + 1] <= 0) continue;
    ends.ids.push_back({{torsions.ids[k].id[0], torsions.ids[k].id[3]}});
    ends.holdings.push_back(torsions.holdings[k]);
  }
  return ends;
}

void CharmmEndPairs::update_topology() {
  term_->topology().update(missing_partner_rule(*lammps_),
                           [&](int first) { return read_ends(atoms_from(*lammps_, first)); });
}

bool CharmmEndPairs::revise_topology(const std::vector<int>& atoms) {
  return term_->topology().revise(atoms, read_ends(selection_of(atoms)));
}

}  // namespace tessera
