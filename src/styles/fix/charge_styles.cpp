// The fixes of charge equilibration.
#include "src/core/registry.h"

#include "QEQ/fix_qeq_shielded.h"
#include "REAXFF/fix_acks2_reaxff.h"
#include "REAXFF/fix_qeq_reaxff.h"
#include "REAXFF/pair_reaxff.h"
#include "comm.h"
#include "error.h"
#include "fix_efield.h"
#include "neigh_request.h"
#include "neighbor.h"
#include "src/core/charge_fix.h"
#include "src/lammps/charge_fixes.h"
#include "src/styles/fix/equilibration.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {
namespace {

// Unlike other fixes, these use the device in set-up and in offloaded steps too, since the CPU's
// solve and its list would take longer than all the rest. So init() decides where they run.
template <class Cpu>
class ChargesOnDevice : public FixOnDevice<Cpu, ChargeAction>, public ChargeFix {
 public:
  using FixOnDevice<Cpu, ChargeAction>::FixOnDevice;

  void post_constructor() override {
    FixOnDevice<Cpu, ChargeAction>::post_constructor();
    charges_.emplace(this->lmp, *this, [this] { return histories(); });
    this->create_attribute = 1;
  }

  void init() override {
    LAMMPS_NS::Neighbor& neighbor = *this->neighbor;
    const int requests = neighbor.nrequest;
    Cpu::init();
    charges_->start(settings());
    while (solves_on_device() && neighbor.nrequest > requests)
      delete std::exchange(neighbor.requests[--neighbor.nrequest], nullptr);
  }

  void setup_pre_force(int vflag) override {
    solves_on_device() ? pre_force(vflag) : Cpu::setup_pre_force(vflag);
  }
  void pre_force(int vflag) override {
    if (!solves_on_device()) return Cpu::pre_force(vflag);
    if (this->update->ntimestep % this->nevery == 0) {
      charges_->solve_for_host();
      fetch_charges();
    }
    send_to_ghosts();
  }

  // The CPU class leaves a new atom's history unset.
  void set_arrays(int atom) override {
    std::fill_n(histories().first[atom], this->nprev, 0.0);
    std::fill_n(histories().second[atom], this->nprev, 0.0);
  }

  std::string obstacle() const override { return charges_->cpu_reason(); }
  void begin_step(LAMMPS_NS::bigint step) override { charges_->plan(step); }
  StepAction& send_state() override {
    this->action().configure(charges_->term(), this->nevery);
    return this->action();
  }
  void fetch_state() override { fetch_charges(); }
  void fetch_atom_state() override { charges_->fetch_history(); }
  void before_host_rebuild() override { charges_->fetch_history(); }
  void before_migration(const std::vector<int>& leavers) override {
    charges_->fetch_history(leavers);
  }

  void fetch_charges() override {
    if (!charges_->fetch_charges()) return;
    note_iterations(charges_->iterations());
    charges_->review_failures([&](const FailedSolve& failure) {
      if (this->comm->me == 0) warn_of(failure);
    });
  }
  void send_to_ghosts() override {
    constexpr int charges = 4;
    this->pack_flag = charges;
    this->comm->forward_comm(this);
  }

 protected:
  virtual Equilibration::Settings settings() = 0;
  virtual Equilibration::Histories histories() const { return {this->s_hist, this->t_hist}; }
  virtual void note_iterations(int iterations) { this->matvecs = iterations; }
  virtual void warn_of(const FailedSolve& failure) = 0;

  Equilibration::Settings qeq_settings(int max_iterations) const {
    return {{ChargeModel::Kind::qeq, this->groupbit, this->swa, this->swb, this->tolerance,
             max_iterations, 0},
            this->chi,
            this->eta,
            this->gamma};
  }
  bool solves_on_device() const { return charges_->cpu_reason().empty(); }

  std::optional<Equilibration> charges_;
};

class QeqShieldedGPU final : public ChargesOnDevice<LAMMPS_NS::FixQEqShielded> {
 public:
  using ChargesOnDevice::ChargesOnDevice;

 private:
  Equilibration::Settings settings() override { return qeq_settings(maxiter); }
  void note_iterations(int iterations) override { matvecs = iterations / 2; }
  void warn_of(const FailedSolve& failure) override {
    if (maxwarn == 0) return;
    error->warning(FLERR, "Fix qeq CG convergence failed ({}) after {} iterations at step {}",
                   failure.residual, failure.iterations, failure.step);
  }
};

// Fix qeq/reaxff, and the base of fix acks2/reaxff.
template <class Cpu>
class ReaxffCharges : public ChargesOnDevice<Cpu> {
 public:
  using ChargesOnDevice<Cpu>::ChargesOnDevice;

  bool sees_wrapping() const override {
    return this->efield != nullptr && members_of_efield(*this->efield).region != nullptr;
  }

 protected:
  Equilibration::Settings settings() override {
    Equilibration::Settings settings = this->qeq_settings(this->imax);
    settings.efield = this->efield;
    auto* pair = dynamic_cast<LAMMPS_NS::PairReaxFF*>(this->force->pair_match("^reaxff", 0));
    settings.list_owner = pair;
    // A pair style on the device has no list to lend to the CPU class, which then reads its own.
    this->reaxff = on_device(pair) != nullptr ? nullptr : pair;
    return settings;
  }
  void warn_of(const FailedSolve& failure) override {
    if (this->maxwarn == 0) return;
    this->error->warning(FLERR,
                         "Fix qeq/reaxff CG convergence failed after {} iterations at step {}",
                         failure.iterations, failure.step);
  }
};

class Acks2GPU final : public ReaxffCharges<LAMMPS_NS::FixACKS2ReaxFF> {
 public:
  using ReaxffCharges::ReaxffCharges;

  void fetch_charges() override {
    ReaxffCharges::fetch_charges();
    // The CPU's pair style reads the potentials.
    if (FixQEqReaxFF::reaxff != nullptr && context().atoms.device_leads())
      charges_->fetch_history();
  }
  void send_to_ghosts() override { publish_acks2_solution(*this); }

  // The CPU class's runs over the ghosts in the pair style's list. No solve needs what it sets.
  void init_storage() override {}

 private:
  Equilibration::Settings settings() override {
    const Acks2Members members = members_of_acks2(*this);
    Equilibration::Settings settings = ReaxffCharges::settings();
    settings.model.kind = ChargeModel::Kind::acks2;
    settings.model.bond_softness = context().system.ranks.sum(members.bond_softness);
    settings.bond_cutoff = members.bond_cutoffs;
    return settings;
  }
  Equilibration::Histories histories() const override {
    const Acks2Members members = members_of_acks2(*this);
    return {s_hist, members.potential_history, members.multiplier_history};
  }
  void warn_of(const FailedSolve& failure) override {
    error->warning(FLERR, "Fix acks2/reaxff BiCGStab {} after {} iterations at step {}",
                   failure.iterations < imax ? "numerical breakdown" : "convergence failed",
                   failure.iterations, failure.step);
  }
};

}  // namespace

void add_reaxff_charges(Registry& registry) {
  for (const std::string force_field : {"reax", "reaxff"}) {
    registry.fix<ReaxffCharges<LAMMPS_NS::FixQEqReaxFF>>("qeq/" + force_field + "/gpu");
    registry.fix<Acks2GPU>("acks2/" + force_field + "/gpu");
  }
}

void add_shielded_charges(Registry& registry) { registry.fix<QeqShieldedGPU>("qeq/shielded/gpu"); }

}  // namespace tessera
