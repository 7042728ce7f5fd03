#include <cmath>
#include <numeric>

#include "atom.h"
#include "compute_fep.h"
#include "domain.h"
#include "input.h"
#include "kspace.h"
#include "lib/step/trial_energy.h"
#include "pair.h"
#include "src/core/access_survey.h"
#include "src/core/device_compute.h"
#include "src/core/errors.h"
#include "src/core/perturbable_pair.h"
#include "src/core/registry.h"
#include "src/lammps/free_energy.h"
#include "src/styles/compute/compute_on_device.h"
#include "variable.h"

namespace tessera {

namespace {

using LAMMPS_NS::ComputeFEP;

// What the device needs for the perturbed state. It lasts from one sample to the next, since making
// it takes passes over the host's atoms, and allocations that would outdate the step's graphs.
struct PerturbedState {
  // The state is remade when either of these changes.
  std::vector<double> deltas;
  std::vector<int> revisions;

  std::unique_ptr<TrialEnergy> trial;
  double largest_charge = 0;
  double charge_sum = 0;
  double charge_sq_sum = 0;
  double tail_change = 0;  // times the volume
};

// Compute fep. While the atoms are on the device, it evaluates the terms that change, with and
// without the perturbation, on the neighbour lists of the step.
class FepGPU final : public ComputeOnDevice<ComputeFEP>, public DeviceSample {
 public:
  using ComputeOnDevice::ComputeOnDevice;

  void init() override {
    // Free the device memory first, since init() may replace the context.
    perturbed_ = {};
    ComputeOnDevice::init();
    members_ = members_of_fep(*this);
    parameters_.clear();
    for (const FepEntry& entry : members_.entries) {
      if (entry.parameter == nullptr) continue;
      parameters_.push_back({entry.parameter, entry.values});
      if (entry.dimensions == 2) continue;
      error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                 "Compute fep cannot perturb " + parameters_.back().name +
                     ". Choose a parameter that has a value for each pair of types");
    }
  }

  std::optional<AtomQuantities> inputs() const override {
    // A variable may refer back to this compute, which must not recurse.
    if (std::exchange(surveying_, true)) return std::nullopt;
    Inputs deltas;
    for (const FepEntry& entry : members_.entries) deltas.variables.push_back(entry.variable);
    const Access access = access_of(*lmp, deltas);
    surveying_ = false;
    const bool keeps_lists = std::none_of(parameters_.begin(), parameters_.end(),
                                          std::mem_fn(&PairParameter::moves_cutoff));
    const bool reads_atoms = !access.reads.empty() || access.device_tallies || access.formulas != 0;
    if (!keeps_lists || reads_atoms) return std::nullopt;
    return AtomQuantities{};
  }

  void compute_vector() override {
    if (!atoms_on_device()) return compute_offloaded();
    invoked_vector = update->ntimestep;
    const double volume = domain->xprd * domain->yprd * domain->zprd;
    double change = with_lammps_errors(lmp, [&] {
      update_perturbed_state();
      return context_->system.ranks.sum(perturbed_.trial->change(lammps_warnings(lmp)));
    });
    context_->precision.note_differences();
    if (members_.adds_tail) change += perturbed_.tail_change / volume;
    const double weight = members_.weighs_by_volume ? volume : 1;
    vector[0] = change;
    vector[1] = weight * std::exp(-change / (force->boltz * members_.temperature));
    vector[2] = volume;
  }

 private:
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
    deltas.reserve(members_.entries.size());
    for (const FepEntry& entry : members_.entries)
      deltas.push_back(input->variable->compute_equal(entry.variable));
    System& system = context_->system;
    const AtomStore& atoms = system.atoms;
    const Precision precision =
        context_->precision.precision_for(PrecisionChoice::Purpose::differences);
    std::vector<int> revisions{atoms.loads(), atoms.edits(), static_cast<int>(precision)};
    for (ForceStyle* style : context_->styles.all()) {
      if (auto* pair = dynamic_cast<PerturbablePair*>(style)) revisions.push_back(pair->revision());
    }
    if (deltas == perturbed_.deltas && revisions == perturbed_.revisions) return;

    perturbed_ = {};
    Perturbation perturbation{precision, {}, nullptr, charge_shifts(deltas), {}, [] {}};
    mark_atoms(perturbation);
    const Precision of_steps = system.precision;
    system.set_precision(precision);
    back_up_parameters(*this);
    perturb_pairs(deltas, perturbation);
    perturb_charges(perturbation);
    restore_parameters(*this);
    system.set_precision(of_steps);
    perturbed_.trial = std::make_unique<TrialEnergy>(system, std::move(perturbation));
    perturbed_.deltas = std::move(deltas);
    perturbed_.revisions = std::move(revisions);
  }

  std::vector<ChargeShift> charge_shifts(const std::vector<double>& deltas) const {
    std::vector<ChargeShift> shifts;
    for (std::size_t k = 0; k < deltas.size(); ++k) {
      const FepEntry& entry = members_.entries[k];
      if (entry.parameter == nullptr && deltas[k] != 0)
        shifts.push_back({entry.first_i - 1, entry.last_i - 1, groupbit, deltas[k]});
    }
    return shifts;
  }

  // Of a pair entry's two ranges of types, marks the one with fewer atoms. Mixing passes a change
  // of I I on to all pairs of I, but such a type is in both ranges.
  void mark_atoms(Perturbation& perturbation) const {
    std::vector<double> counts(atom->ntypes + 1);
    for (int i = 0; i < atom->nlocal; ++i) ++counts[atom->type[i]];
    context_->system.ranks.sum(counts.data(), atom->ntypes + 1);
    const auto atoms_in = [&](int first, int last) {
      return std::accumulate(&counts[first], &counts[last] + 1, 0.0);
    };
    perturbation.groups_by_type.assign(atom->ntypes, 0);
    const auto mark = [&](int first, int last, int groups) {
      for (int type = first; type <= last; ++type) perturbation.groups_by_type[type - 1] |= groups;
    };
    for (const FepEntry& entry : members_.entries) {
      const bool of_pairs = entry.parameter != nullptr;
      if (of_pairs &&
          atoms_in(entry.first_j, entry.last_j) <= atoms_in(entry.first_i, entry.last_i)) {
        mark(entry.first_j, entry.last_j, all_atoms);
      } else {
        mark(entry.first_i, entry.last_i, of_pairs ? all_atoms : groupbit);
      }
    }
  }

  // As on the CPU, the 1-4 pairs of a dihedral style are not perturbed.
  void perturb_pairs(const std::vector<double>& deltas, Perturbation& perturbation) {
    std::vector<std::pair<std::size_t, PerturbablePair*>> owners;
    for (ForceStyle* style : context_->styles.all()) {
      auto* pair = dynamic_cast<PerturbablePair*>(style);
      if (pair == nullptr || !pair->computes()) continue;
      const bool owns = std::any_of(parameters_.begin(), parameters_.end(),
                                    [&](const PairParameter& one) { return pair->owns(one); });
      if (owns) owners.emplace_back(perturbation.pairs.size(), pair);
      if (owns || !perturbation.shifts.empty())
        perturbation.pairs.push_back({&pair->term(), pair->make_spare_kernels(), nullptr});
    }
    if (parameters_.empty()) return;

    for (std::size_t k = 0; k < deltas.size(); ++k) {
      const FepEntry& entry = members_.entries[k];
      for (int i = entry.first_i; entry.parameter != nullptr && i <= entry.last_i; ++i) {
        for (int j = max(entry.first_j, i); j <= entry.last_j; ++j)
          entry.values[i][j] = entry.originals[i][j] + deltas[k];
      }
    }
    const double tail = force->pair->etail;
    force->pair->reinit();
    perturbed_.tail_change = force->pair->etail - tail;
    for (const auto& [place, pair] : owners)
      perturbation.pairs[place].after = pair->make_spare_kernels();
  }

  // Leaves the host's charges as they were, but not the kspace style's sums.
  void perturb_charges(Perturbation& perturbation) {
    if (perturbation.shifts.empty()) return;
    const std::vector<double> charges(atom->q, atom->q + atom->nlocal);
    double largest = 0;
    for (int i = 0; i < atom->nlocal; ++i) {
      for (const ChargeShift& shift : perturbation.shifts) {
        if (shift.applies(atom->type[i] - 1, atom->mask[i])) atom->q[i] += shift.amount;
      }
      largest = max(largest, std::fabs(atom->q[i]));
    }
    perturbed_.largest_charge = context_->system.ranks.largest(largest);
    if (auto* kspace = dynamic_cast<ForceStyle*>(force->kspace)) {
      force->kspace->qsum_qsq();
      std::tie(perturbed_.charge_sum, perturbed_.charge_sq_sum) = charge_sums(*force->kspace);
      if (kspace->computes()) perturbation.long_range = &kspace->term();
    }
    std::copy(charges.begin(), charges.end(), atom->q);
    perturbation.swap_charge_sums = [this] { swap_charge_sums(); };
  }

  void swap_charge_sums() {
    context_->system.atoms.swap_largest_charge(perturbed_.largest_charge);
    if (auto* kspace = dynamic_cast<ForceStyle*>(force->kspace)) {
      std::swap(perturbed_.charge_sum, charge_sums(*force->kspace).first);
      std::swap(perturbed_.charge_sq_sum, charge_sums(*force->kspace).second);
      kspace->update_term();
    }
  }

  FepMembers members_{};
  std::vector<PairParameter> parameters_;
  PerturbedState perturbed_;
  mutable bool surveying_ = false;
};

}  // namespace

void add_fep_compute(Registry& registry) { registry.compute<FepGPU>("fep/gpu"); }

}  // namespace tessera
