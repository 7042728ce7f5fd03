#pragma once

#include <memory>

#include "dihedral.h"
#include "lib/bonded/bonded_term.h"
#include "lib/bonded/potentials/bonds.h"
#include "src/styles/bonded/tallied_to_pair.h"

namespace tessera {

// The 1-4 pairs of a CHARMM dihedral style.
class CharmmEndPairs final : public TalliedToPair {
 public:
  struct Source {
    const LAMMPS_NS::Dihedral& style;
    const double* weight;  // of each dihedral type
    const int* type_is_set;
    double** twelve;  // 4 epsilon sigma^12, for each pair of atom types
    double** six;     // 4 epsilon sigma^6
    bool distance_dielectric;
    double inverse_switch_area = 0;  // as in CharmmEndPair
    double inverse_coulomb_cutoff = 0;
  };

  CharmmEndPairs(LAMMPS_NS::LAMMPS* lmp, const Source& source);

  ForceTerm& term() override { return *term_; }
  bool update_term() override;
  void update_topology() override;
  bool revise_topology(const std::vector<int>& atoms) override;

 private:
  HostTopology read_ends(AtomSelection holders) const;

  Source source_;
  bool uploaded_ = false;
  std::unique_ptr<BondedTerm<CharmmEndPair>> term_;
};

}  // namespace tessera
