#pragma once

#include <utility>

#include "bond_harmonic_restrain.h"
#include "fix_store_atom.h"
#include "lib/bonded/potentials/bonds.h"
#include "src/styles/bonded/bonded_gpu.h"

namespace tessera {

// Bond style harmonic/restrain. Every rank holds the first positions of all atoms, by ID, so they
// need not follow the atoms.
class BondHarmonicRestrain final
    : public BondedGPU<LAMMPS_NS::BondHarmonicRestrain, RestrainedBond> {
 public:
  using BondedGPU::BondedGPU;

  Coefficients coefficients(int type) const override {
    return {k[type], 1.0 * last_id_, new_atom_};
  }

  std::string own_cpu_reason() override {
    int last = 0;
    for (int i = 0; i < atom->nlocal; ++i) last = max(last, atom->tag[i]);
    MPI_Allreduce(&last, &last_id_, 1, MPI_INT, MPI_MAX, world);
    return last_id_ > 4 * natoms ? "a last atom ID over four times the number of atoms" : "";
  }

  void init_style() override {
    BondedGPU::init_style();
    if (!cpu_reason().empty() || last_id_ == 0) return;
    new_atom_ = failure(
        "Bond style harmonic/restrain does not support adding atoms: a bond of atom {atom} "
        "has a new one at step {step}. Use another bond style");
    unsent_.assign(last_id_, {});
    for (int i = 0; i < atom->nlocal; ++i) {
      const double* first = initial->astore[i];
      unsent_[atom->tag[i] - 1] = {first[0], first[1], first[2]};
    }
    context().system.ranks.sum(&unsent_.front().x, 3 * last_id_);
  }

 private:
  void send_rows() override { share_rows(std::exchange(unsent_, {})); }

  int last_id_ = 0;
  BondedFailure<double> new_atom_{};
  std::vector<Row> unsent_;
};

}  // namespace tessera
