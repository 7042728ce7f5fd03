// Compute fep. While the atoms are on the device, the step supplies the unperturbed energy, and
// the perturbed one takes one more evaluation of the terms that change.

#include <cmath>

#include "atom.h"
#include "compute/compute_on_device.h"
#include "compute/device_sample.h"
#include "compute_fep.h"
#include "domain.h"
#include "fep/pair_parameter.h"
#include "fep/styles.h"
#include "input.h"
#include "kspace.h"
#include "pair/pair_bridge.h"
#include "plugin/errors.h"
#include "plugin/private_members.h"
#include "step/global_values.h"
#include "step/trial_energy.h"
#include "variable.h"

namespace tessera {

using LAMMPS_NS::ComputeFEP;

TESSERA_EXPOSE(FepEntries, ComputeFEP::perturb);
TESSERA_EXPOSE(FepCount, ComputeFEP::npert);
TESSERA_EXPOSE(FepTail, ComputeFEP::tailflag);
TESSERA_EXPOSE(FepVolume, ComputeFEP::volumeflag);
TESSERA_EXPOSE(FepTemperature, ComputeFEP::temp_fep);
TESSERA_EXPOSE(FepBackUp, ComputeFEP::backup_params);
TESSERA_EXPOSE(FepRestore, ComputeFEP::restore_params);

namespace {

// Names the protected members; it is never instantiated.
struct KSpaceMembers : LAMMPS_NS::KSpace {
  using KSpace::qsqsum, KSpace::qsum;
};

// The CPU class numbers the kinds in its source file. The only other one is a charge.
constexpr int pair_entry = 0;

// What the device needs for the perturbed state. It lasts from one sample to the next, since making
// it takes passes over the host's atoms, and allocations that would outdate the step's graphs.
struct PerturbedState {
  // What it was made from.
  std::vector<double> deltas;
  std::vector<int> revisions;

  std::vector<std::pair<PairBridge*, std::unique_ptr<PairKernels>>> kernels;
  std::vector<ChargeShift> shifts;
  double largest_charge = 0;
  double charge_sum = 0;
  double charge_sq_sum = 0;
  double tail_change = 0;  // times the volume
};

class FepGPU final : public ComputeOnDevice<ComputeFEP>, public DeviceSample {
 public:
  FepGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
      : ComputeOnDevice(lmp, count, arguments) {
    if (!every_sample_has_energy) timeflag = peflag = 1;
  }

  void init() override {
    // These hold memory of a context that may be about to go.
    perturbed_ = {};
    trial_.reset();
    ComputeOnDevice::init();
    parameters_.clear();
    for_each_entry([&](const auto& entry, int /*index*/) {
      if (entry.which != pair_entry) return;
      parameters_.push_back({entry.pparam, entry.array});
      if (entry.pdim != 2) {
        error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                   "Compute fep cannot perturb " + parameters_.back().name +
                       ". Choose a parameter that has a value for each pair of types");
      }
      parameters_.back().refuse_if_cutoff(*lmp, "Compute fep");
    });
  }

  std::optional<AtomQuantities> inputs() const override {
    // A variable may name this compute.
    if (std::exchange(surveying_, true)) return std::nullopt;
    GlobalValues global(lmp);
    bool on_device = std::none_of(parameters_.begin(), parameters_.end(),
                                  [](const PairParameter& one) { return one.moves_cutoff(); });
    for_each_entry([&](const auto& entry, int /*index*/) {
      on_device = on_device && global.variable(entry.ivar);
    });
    surveying_ = false;
    if (!on_device || global.met_tallies()) return std::nullopt;
    return AtomQuantities{};
  }

  void compute_vector() override {
    if (!atoms_on_device()) return compute_offloaded();
    invoked_vector = update->ntimestep;
    const double volume = domain->xprd * domain->yprd * domain->zprd;
    update_perturbed_state();
    double change = energy_change();
    if (this->*member(FepTail{}) != 0) change += perturbed_.tail_change / volume;
    const double weight = this->*member(FepVolume{}) != 0 ? volume : 1;
    vector[0] = change;
    vector[1] = weight * std::exp(-change / (force->boltz * this->*member(FepTemperature{})));
    vector[2] = volume;
  }

 private:
  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (int k = 0; k < this->*member(FepCount{}); ++k) visit((this->*member(FepEntries{}))[k], k);
  }

  // The CPU class restores the forces after its evaluations, but not the torques.
  void compute_offloaded() {
    const int count = atom->torque_flag != 0 ? 3 * atom->nlocal : 0;
    double* torques = count > 0 ? atom->torque[0] : nullptr;
    const std::vector<double> saved(torques, torques + count);
    ComputeFEP::compute_vector();
    std::copy(saved.begin(), saved.end(), torques);
  }

  void update_perturbed_state() {
    std::vector<double> deltas;
    for_each_entry([&](const auto& entry, int /*index*/) {
      deltas.push_back(input->variable->compute_equal(entry.ivar));
    });
    const AtomStore& atoms = context_->system.atoms;
    std::vector<int> revisions{atoms.loads(), atoms.edits()};
    for (ForceStyle* style : context_->styles.all()) {
      if (auto* pair = dynamic_cast<PairBridge*>(style)) revisions.push_back(pair->revision());
    }
    if (deltas == perturbed_.deltas && revisions == perturbed_.revisions) return;

    perturbed_ = {};
    (this->*member(FepBackUp{}))();
    perturb_pairs(deltas);
    perturb_charges(deltas);
    (this->*member(FepRestore{}))();
    perturbed_.deltas = std::move(deltas);
    perturbed_.revisions = std::move(revisions);
  }

  void perturb_pairs(const std::vector<double>& deltas) {
    if (parameters_.empty()) return;
    for_each_entry([&](const auto& entry, int index) {
      for (int i = entry.ilo; entry.which == pair_entry && i <= entry.ihi; ++i) {
        for (int j = max(entry.jlo, i); j <= entry.jhi; ++j)
          entry.array[i][j] = entry.array_orig[i][j] + deltas[index];
      }
    });
    const double tail = force->pair->etail;
    force->pair->reinit();
    perturbed_.tail_change = force->pair->etail - tail;
    for (ForceStyle* style : context_->styles.all()) {
      auto* pair = dynamic_cast<PairBridge*>(style);
      const auto owns = [&](const PairParameter& one) { return one.owner(*lmp) == pair; };
      if (pair != nullptr && std::any_of(parameters_.begin(), parameters_.end(), owns))
        perturbed_.kernels.emplace_back(pair, pair->make_spare_kernels());
    }
  }

  // Leaves the host's charges as they were, but not the kspace style's sums.
  void perturb_charges(const std::vector<double>& deltas) {
    for_each_entry([&](const auto& entry, int index) {
      if (entry.which == pair_entry || deltas[index] == 0) return;
      perturbed_.shifts.push_back({entry.ilo - 1, entry.ihi - 1, groupbit, deltas[index]});
    });
    if (perturbed_.shifts.empty()) return;
    const std::vector<double> charges(atom->q, atom->q + atom->nlocal);
    double largest = 0;
    for (int i = 0; i < atom->nlocal; ++i) {
      for (const ChargeShift& shift : perturbed_.shifts) {
        if (shift.applies(atom->type[i] - 1, atom->mask[i])) atom->q[i] += shift.amount;
      }
      largest = max(largest, std::fabs(atom->q[i]));
    }
    perturbed_.largest_charge = context_->system.ranks.largest(largest);
    if (force->kspace != nullptr) {
      force->kspace->qsum_qsq();
      perturbed_.charge_sum = force->kspace->*&KSpaceMembers::qsum;
      perturbed_.charge_sq_sum = force->kspace->*&KSpaceMembers::qsqsum;
    }
    std::copy(charges.begin(), charges.end(), atom->q);
  }

  // Between the perturbed settings and the run's.
  void swap_settings() {
    for (auto& [pair, kernels] : perturbed_.kernels) pair->swap_kernels(kernels);
    if (perturbed_.shifts.empty()) return;
    context_->system.atoms.swap_largest_charge(perturbed_.largest_charge);
    if (auto* kspace = dynamic_cast<ForceStyle*>(force->kspace)) {
      std::swap(perturbed_.charge_sum, force->kspace->*&KSpaceMembers::qsum);
      std::swap(perturbed_.charge_sq_sum, force->kspace->*&KSpaceMembers::qsqsum);
      kspace->update_term();
    }
  }

  // As on the CPU, the 1-4 pairs of a dihedral style are not among them.
  std::vector<ForceTerm*> changed_terms() const {
    std::vector<ForceTerm*> terms;
    const auto add = [&](ForceStyle* style) {
      if (style != nullptr && style->computes()) terms.push_back(&style->term());
    };
    if (perturbed_.shifts.empty()) {
      for (const auto& [pair, kernels] : perturbed_.kernels) add(pair);
    } else {
      for (ForceStyle* style : context_->styles.all()) add(dynamic_cast<PairBridge*>(style));
      add(dynamic_cast<ForceStyle*>(force->kspace));
    }
    return terms;
  }

  // A fix that changes the box at the end of the step also moves the atoms.
  bool step_has_energy() const {
    for (int k = 0; k < modify->nfix; ++k) {
      const bool acts_late = (modify->fmask[k] & LAMMPS_NS::FixConst::END_OF_STEP) != 0;
      if (acts_late && modify->fix[k]->box_change != 0) return false;
    }
    return update->eflag_global == update->ntimestep;
  }

  double energy_change() {
    if (!trial_) trial_ = std::make_unique<TrialEnergy>(context_->system);
    const std::vector<ForceTerm*> terms = changed_terms();
    double before = 0;
    if (step_has_energy()) {
      for (const ForceTerm* term : terms) {
        const Sums<double> sums = context_->forces.reported(*term);
        before += sums.energy + sums.coulomb_energy;
      }
    } else {
      before = trial_->of(terms, {}, lammps_warnings(lmp));
    }
    swap_settings();
    const double after = trial_->of(terms, perturbed_.shifts, lammps_warnings(lmp));
    swap_settings();
    return context_->system.ranks.sum(after - before);
  }

  std::vector<PairParameter> parameters_;
  PerturbedState perturbed_;
  std::unique_ptr<TrialEnergy> trial_;
  mutable bool surveying_ = false;
};

}  // namespace

void add_fep_compute(Registry& registry) { registry.compute<FepGPU>("fep/gpu"); }

}  // namespace tessera
