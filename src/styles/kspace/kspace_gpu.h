#pragma once

#include <memory>
#include <optional>

#include "atom.h"
#include "lib/analysis/group_charges.h"
#include "src/core/context.h"
#include "src/core/errors.h"
#include "src/core/force_style.h"
#include "src/core/group_interactions.h"
#include "src/lammps/centroid_stress.h"
#include "update.h"

namespace tessera {

// The values of LAMMPS's slabflag after `kspace_modify slab FACTOR` and `slab nozforce`.
inline constexpr int slab_corrected = 1;
inline constexpr int slab_nozforce = 2;

// The base of the /gpu kspace styles. The CPU class chooses the parameters of the sum, and the
// device term that this owns computes it.
template <class Cpu, class Term>
class KSpaceOnDevice : public Cpu, public ForceStyle, public LongRangeGroups {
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
            this->qsqsum,
            any_compute(*this->lmp, reads_plain_virials)};
  }

  // Whether the CPU class gives an ERROR for compute group/group in this box.
  bool refuses_groups() const { return this->triclinic != 0 && this->slabflag >= slab_nozforce; }

  // The body of compute_group_group(), with sum(GroupCharges) for the reciprocal sum. Its energy
  // with `overlap` is that of the atoms in both groups, among themselves.
  template <class Sum>
  void sum_groups(int first, int second, bool overlap, Sum sum) {
    const GroupInteraction total = with_lammps_errors(this->lmp, [&] {
      System& system = context().system;
      system.device.activate();
      if (!group_charges_) group_charges_.emplace(system);
      const int shared = overlap ? first | second : 0;
      group_charges_->select(present_atoms(), first | shared, second | shared);
      if (!group_charges_->both_are_charged()) return GroupInteraction{};
      const GroupInteraction interaction = sum(*group_charges_);
      fetch_status(system);
      review_status(system, this->update->ntimestep, lammps_warnings(this->lmp));
      return interaction;
    });
    this->e2group = total.energy;
    for (int axis = 0; axis < 3; ++axis) this->f2group[axis] = total.force[axis];
  }

 private:
  const AtomStore& present_atoms() const {
    if (context().atoms.store_is_current()) return context().system.atoms;
    AtomStore& copy = context().neighborhood.store_to_load();
    context().atoms.load_copy(copy);
    return copy;
  }

  std::unique_ptr<Term> term_;
  std::optional<GroupCharges> group_charges_;
};

}  // namespace tessera
