#include "src/styles/pair/device_pair.h"

#include <algorithm>

#include "atom.h"
#include "comm.h"
#include "domain.h"
#include "force.h"
#include "group.h"
#include "neigh_request.h"
#include "neighbor.h"
#include "pair_hybrid_molecular.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/context.h"
#include "src/core/errors.h"
#include "src/core/moved_ghosts.h"
#include "src/core/neighbor_settings.h"
#include "src/lammps/hybrids.h"
#include "src/styles/pair/cpu_reasons.h"
#include "src/styles/pair/list_packer.h"
#include "src/styles/pair/special_weights.h"

namespace tessera {
namespace {

const LAMMPS_NS::Pair* molecular_hybrid(const LAMMPS_NS::LAMMPS& lmp) {
  return dynamic_cast<LAMMPS_NS::PairHybridMolecular*>(lmp.force->pair);
}

// A pair of types is indexed by an int.
void check_type_count(LAMMPS_NS::LAMMPS* lmp) {
  constexpr int max_types = 46340;
  if (lmp->atom->ntypes <= max_types) return;
  lmp->error->all(
      FLERR, LAMMPS_NS::Error::NOLASTLINE,
      fmt::format("Tessera's pair styles have a limit of {} atom types. Merge the types "
                  "that have the same coefficients",
                  max_types));
}

// Over all ranks.
std::vector<double> count_types(const LAMMPS_NS::Atom& atom, Communicator& ranks) {
  std::vector<double> counts(atom.ntypes);
  if (atom.ntypes == 1) return {static_cast<double>(atom.natoms)};
  for (int i = 0; i < atom.nlocal; ++i) ++counts[atom.type[i] - 1];
  ranks.sum(counts.data(), atom.ntypes);
  return counts;
}

// The owned atoms' part of LAMMPS's virial_fdotr_compute().
Tensor<double> owned_f_dot_r(const LAMMPS_NS::Atom& atom) {
  Tensor<double> sum{};
  for (int i = 0; i < atom.nlocal; ++i) sum += outer(as_vectors(atom.x)[i], as_vectors(atom.f)[i]);
  return sum;
}

}  // namespace

DevicePair::DevicePair(LAMMPS_NS::LAMMPS* lmp, LAMMPS_NS::Pair& pair)
    : PerturbablePair(lmp), pair_(pair) {
  check_type_count(lmp);
}

void DevicePair::refuse(const std::string& what) const {
  lammps_->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                      has_cpu_class()
                          ? "Tessera's pair styles do not work with " + what +
                                ". Put the pair_style command between 'suffix off' and 'suffix on'"
                          : "Tessera's own pair styles have no CPU form, which " + what +
                                " needs. Remove that, or use another pair style");
}

void DevicePair::note(const std::string& text) const { context().report.note(text); }

std::string DevicePair::choose_cpu_reason(const std::string& ghost_mover) const {
  std::string reason = find_cpu_reason(*lammps_, pair_);
  if (reason.empty()) reason = own_cpu_reason();
  if (!has_cpu_class()) {
    if (!reason.empty()) refuse(reason);
    return {};
  }
  if (!reason.empty()) return reason;
  // The virial of hybrid/scaled is then f . r summed over ghosts too, each with its own factor.
  if (lammps_->force->newton_pair != 0 && has_per_atom_factor(*lammps_, pair_))
    return "a per-atom factor";
  // A style has one host list, which cannot serve both the device and the CPU class.
  return Context::of(lammps_)->options.host_lists ? ghost_mover : "";
}

void DevicePair::init_device_style(const std::function<void()>& init_cpu_style) {
  // The style may be older than the box.
  check_type_count(lammps_);
  const std::string ghost_mover = find_ghost_mover(*lammps_);
  with_lammps_errors(lammps_, [&] {
    attach(choose_cpu_reason(ghost_mover));
    if (!term_) make_term();
  });
  types_ = lammps_->atom->ntypes;
  handled_.assign(static_cast<std::size_t>(types_) * types_, false);
  cutoffs_.assign(handled_.size(), 0);
  cutoff_ = 0;
  atoms_of_type_ = count_types(*lammps_->atom, context().system.ranks);
  size_classes_.reset();

  if (!cpu_reason().empty()) {
    note("a /gpu pair style runs as its CPU style, for " + cpu_reason());
    return init_cpu_style();
  }
  if (context().options.verify_every > 0 || !ghost_mover.empty()) return init_cpu_style();
  // The device ignores the newton setting, so a CPU style that demands newton on is told it is.
  int& newton = lammps_->force->newton_pair;
  const int users_newton = std::exchange(newton, 1);
  try {
    init_cpu_style();
  } catch (...) {
    newton = users_newton;
    throw;
  }
  newton = users_newton;
  request_list();
  // Without a CPU class, nothing has the forces on ghosts that such a sum needs.
  if (has_per_atom_factor(*lammps_, pair_) && newton != 0)
    lammps_->force->pair->no_virial_fdotr_compute = 1;
}

// A hybrid may take its virial from f . r after all sub-styles are done. The device puts no force
// on ghosts, so this adds the true virial, and subtracts what its forces will add to that sum.
void DevicePair::compute_on_device(int eflag, int vflag) {
  LAMMPS_NS::Pair& whole = *lammps_->force->pair;
  if (&whole == &pair_ || whole.fdotr_is_set() == 0) return evaluate(eflag, vflag);
  const Tensor<double> before = owned_f_dot_r(*lammps_->atom);
  evaluate(eflag, vflag | LAMMPS_NS::VIRIAL_PAIR);
  const Tensor<double> after = owned_f_dot_r(*lammps_->atom);
  const auto sub = as_sub_style(whole, pair_);
  const double scale = sub ? sub->factor() : 1;
  for (int k = 0; k < 6; ++k) whole.virial[k] += scale * pair_.virial[k];
  add_virial((before + after * -1.0) * scale, whole.virial);
}

void DevicePair::make_term() {
  System& system = context().system;
  const Options& options = context().options;
  term_ = std::make_unique<PairTerm>(system);
  ewald_table_ = std::make_unique<Buffer<EwaldLine>>(system.device, "pair coefficients");
  term_->set_lanes(options.lanes);

  uses_host_list_ = options.host_lists && lammps_->atom->tag_enable != 0;
  if (uses_host_list_) {
    term_->use_host_list([this]() -> const PackedList& {
      pack_list(context().threads, *lammps_->atom, *pair_.list, packed_list_);
      return packed_list_;
    });
  } else if (options.host_lists && lammps_->comm->me == 0) {
    LAMMPS_NS::utils::logmesg(
        lammps_, "Tessera: package gpu keyword neigh has no effect without atom IDs\n");
  }
}

void DevicePair::request_list() {
  LAMMPS_NS::Neighbor& neighbor = *lammps_->neighbor;
  while (neighbor.nrequest > 0 &&
         neighbor.requests[neighbor.nrequest - 1]->get_requestor() == &pair_) {
    delete std::exchange(neighbor.requests[--neighbor.nrequest], nullptr);
  }
  if (uses_host_list_) {
    neighbor.add_request(&pair_, LAMMPS_NS::NeighConst::REQ_FULL);
  } else if (molecular_hybrid(*lammps_) != nullptr) {
    // Never built, but hybrid/molecular tells its sub-styles apart by the order of their requests.
    neighbor.add_request(&pair_, LAMMPS_NS::NeighConst::REQ_OCCASIONAL);
  }
}

void DevicePair::note_type_pair(int i, int j, double cutoff) {
  coefficients_changed_ = true;
  // Commands that write coefficients to a file may come before any run.
  if (handled_.empty()) return;
  handled_[(i - 1) * types_ + j - 1] = true;
  handled_[(j - 1) * types_ + i - 1] = true;
  cutoff = std::fabs(cutoff);
  if (!(cutoff > cutoffs_[(i - 1) * types_ + j - 1])) return;
  cutoffs_[(i - 1) * types_ + j - 1] = cutoffs_[(j - 1) * types_ + i - 1] = cutoff;
  cutoff_ = std::max(cutoff_, cutoff);
  size_classes_.reset();
}

const SizeClasses& DevicePair::size_classes() {
  if (!term_->takes_large_types()) return size_classes_.emplace();
  if (size_classes_) return *size_classes_;
  return size_classes_.emplace(choose_size_classes(
      cutoffs_, atoms_of_type_, lammps_->neighbor->skin, lammps_->domain->dimension));
}

ForceStyle::ShortReach DevicePair::short_reach() const {
  const SizeClasses& classes = term_->size_classes();
  if (classes.empty()) return {list_cutoff()};
  return {classes.short_cutoff, classes.longest_cutoffs};
}

bool DevicePair::handles(int i, int j) const { return handled_[(i - 1) * types_ + j - 1]; }

ExclusionRules DevicePair::exclusion_rules() const {
  using Kind = GroupRule::Kind;
  ExclusionRules rules = read_exclusions(*lammps_, handled_);
  if (const LAMMPS_NS::Pair* hybrid = molecular_hybrid(*lammps_)) {
    const bool within_molecules = sub_styles(*hybrid).at(0).style == &pair_;
    rules.groups.push_back(
        {within_molecules ? Kind::different_molecules : Kind::same_molecule, all_atoms, 0});
  }
  return rules;
}

// The CPU adds the self energy only for atoms in its list, which a hybrid or a group may narrow.
void DevicePair::send_self_energy() {
  const std::optional<double> energy = self_energy();
  if (!energy) return;
  std::vector<double> factors(types_);
  for (int i = 1; i <= types_; ++i) {
    for (int j = 1; j <= types_; ++j) {
      if (handles(i, j)) factors[i - 1] = *energy * lammps_->force->qqrd2e;
    }
  }
  term_->self_energy().set(factors, lammps_->group->bitmask[lammps_->neighbor->includegroup]);
}

bool DevicePair::update_term() {
  // Exclusions change only when LAMMPS rebuilds, and reading them takes a pass over all type pairs.
  if (!coefficients_changed_ && term_->has_kernels() && lammps_->neighbor->ago != 0) return false;
  if (std::exchange(coefficients_changed_, false)) {
    term_->drop_kernels();
    send_self_energy();
    ++revision_;
  }
  const bool rebuild = !term_->has_kernels() && term_->set_kernels(make_kernels(context().system));
  return term_->set_list_rules(cutoff_, exclusion_rules(), size_classes()) || rebuild;
}

std::unique_ptr<PairKernels> DevicePair::make_spare_kernels() {
  return make_kernels(context().system);
}

void DevicePair::before_evaluation() {
  SpecialWeights<double> weights = special_weights_of(*lammps_->force, pair_);
  if (!has_special_weights()) weights = {{1, 1, 1, 1}, {1, 1, 1, 1}};
  term_->set_special_weights(weights);
  term_->set_scale(1);
}

void DevicePair::add_sums(Request request, const Sums<double>& sums) {
  const double undo = 1 / term_->scale();
  add_to_pair(request, {sums.energy * undo, sums.coulomb_energy * undo, sums.virial * undo}, pair_);
}

void DevicePair::add_atom_sums(Request request, const std::vector<AtomSums>& sums) {
  if (term_->scale() == 1) return add_to_atoms(request, sums, pair_.eatom, pair_.vatom);
  const double undo = 1 / term_->scale();
  std::vector<AtomSums> unscaled(sums);
  for (AtomSums& atom : unscaled) atom = {atom.energy * undo, atom.virial * undo};
  add_to_atoms(request, unscaled, pair_.eatom, pair_.vatom);
}

void DevicePair::summarize_run() {
  if (term_) context().report.summarize();
}

EwaldCoulomb<double> DevicePair::ewald(double g_ewald, double cutoff) {
  System& system = context().system;
  if (pair_.ncoultablebits == 0 || system.precision == Precision::mixed) {
    return {g_ewald, square(cutoff), nullptr, 0, 0, 0};
  }
  const double unit = lammps_->force->qqrd2e;
  std::vector<EwaldLine> lines;
  for (const auto& [values, steps] :
       {std::pair(pair_.ftable, pair_.dftable), std::pair(pair_.etable, pair_.detable),
        std::pair(pair_.ctable, pair_.dctable)}) {
    for (int k = 0; k < 1 << pair_.ncoultablebits; ++k) {
      const double slope = steps[k] * pair_.drtable[k] / unit;
      lines.push_back({values[k] / unit - slope * pair_.rtable[k], slope});
    }
  }
  ewald_table_->upload(system.stream, lines);
  return {g_ewald,          square(cutoff),  ewald_table_->data(),
          pair_.tabinnersq, pair_.ncoulmask, pair_.ncoulshiftbits};
}

}  // namespace tessera
