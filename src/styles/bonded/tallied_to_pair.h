#pragma once

#include "force.h"
#include "pair.h"
#include "src/core/force_style.h"

namespace tessera {

// The part of a bonded style whose energy and virial LAMMPS counts as the pair style's. Its owner
// makes it anew in each init_style(), so that it follows the pair style among the force styles.
class TalliedToPair : public ForceStyle {
 public:
  using ForceStyle::evaluate;

  // The pair style has cleared its fields already. If it sums f . r, that was before these forces.
  Request start_tallies(int /*eflag*/, int vflag) override {
    return {(vflag & (LAMMPS_NS::VIRIAL_PAIR | LAMMPS_NS::VIRIAL_FDOTR)) != 0,
            pair().eflag_global != 0, pair().vflag_atom != 0, pair().eflag_atom != 0};
  }
  void add_sums(Request request, const Sums<double>& sums) override {
    add_to_pair(request, sums, pair());
  }
  void add_atom_sums(Request request, const std::vector<AtomSums>& sums) override {
    add_to_atoms(request, sums, pair().eatom, pair().vatom);
  }

 protected:
  explicit TalliedToPair(LAMMPS_NS::LAMMPS* lmp) : ForceStyle(lmp) { attach(); }
  ~TalliedToPair() = default;

  LAMMPS_NS::Pair& pair() const { return *lammps_->force->pair; }
};

}  // namespace tessera
