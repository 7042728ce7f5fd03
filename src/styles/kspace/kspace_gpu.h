#pragma once

#include <memory>

#include "atom.h"
#include "lib/kspace/long_range.h"
#include "src/core/context.h"
#include "src/core/errors.h"
#include "src/core/force_style.h"

namespace tessera {

// The values of LAMMPS's slabflag after `kspace_modify slab FACTOR` and `slab nozforce`.
inline constexpr int slab_corrected = 1;
inline constexpr int slab_nozforce = 2;

// The base of the /gpu kspace styles. The CPU class chooses the parameters of the sum, and the
// device term that this owns computes it.
template <class Cpu, class Term>
class KSpaceOnDevice : public Cpu, public ForceStyle {
 public:
  explicit KSpaceOnDevice(LAMMPS_NS::LAMMPS* lmp) : Cpu(lmp), ForceStyle(lmp) {}

  void init() override {
    Cpu::init();
    with_lammps_errors(this->lmp, [&] {
      attach();
      if (!term_) term_ = std::make_unique<Term>(context().system);
    });
  }
  void compute(int eflag, int vflag) override {
    if (!verifying_) return evaluate(eflag, vflag);
    Cpu::setup();
    Cpu::compute(eflag, vflag);
  }

  Term& term() override { return *term_; }
  bool computes() const override { return this->compute_flag != 0; }

  Request start_tallies(int eflag, int vflag) override {
    this->ev_init(eflag, vflag);
    return {this->vflag_global != 0, this->eflag_global != 0, this->vflag_atom != 0,
            this->eflag_atom != 0};
  }
  // Unlike other styles, a kspace style holds the totals of all ranks.
  void add_sums(Request request, const Sums<double>& own) override {
    Sums<double> sums = own;
    context().system.ranks.sum(&sums.energy, sizeof(sums) / sizeof(double));
    if (request.energy) this->energy += sums.energy;
    if (request.virial) add_virial(sums.virial, this->virial);
  }
  void add_atom_sums(Request request, const std::vector<AtomSums>& sums) override {
    add_to_atoms(request, sums, this->eatom, this->vatom);
  }

 protected:
  // Call on all ranks.
  SumSettings sum_settings() {
    if (this->atom->natoms != this->natoms_original) {
      this->qsum_qsq();
      this->natoms_original = this->atom->natoms;
    }
    return {this->g_ewald,
            this->slab_volfactor,
            this->slabflag == slab_corrected,
            this->slabflag != slab_nozforce,
            this->qqrd2e * this->scale,
            this->qsum,
            this->qsqsum};
  }

 private:
  std::unique_ptr<Term> term_;
};

}  // namespace tessera
