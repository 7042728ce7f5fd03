#include "src/styles/pair/granular/grain_pair.h"

#include "atom.h"
#include "compute.h"
#include "domain.h"
#include "fix_deform.h"
#include "force.h"
#include "lib/box/deformation.h"
#include "neighbor.h"
#include "src/core/atoms/host_migration.h"
#include "src/core/errors.h"
#include "src/core/fix_hooks.h"
#include "src/core/moved_ghosts.h"
#include "src/core/neighbor_settings.h"
#include "src/lammps/hybrids.h"
#include "src/lammps/version.h"
#include "src/styles/pair/cpu_reasons.h"

namespace tessera {
namespace {

// The largest radius of the run, if that is known and over twice the mean; otherwise 0.
double find_outsized_radius(const LAMMPS_NS::LAMMPS& lmp, Communicator& ranks) {
  if (find_radius_changer(lmp) != nullptr) return 0;
  double largest = 0;
  double sum = 0;
  for (int i = 0; i < lmp.atom->nlocal; ++i) {
    largest = max(largest, lmp.atom->radius[i]);
    sum += lmp.atom->radius[i];
  }
  largest = ranks.largest(largest);
  return largest * lmp.atom->natoms > 2 * ranks.sum(sum) ? largest : 0;
}

}  // namespace

std::string GrainPair::find_obstacle() const {
  LAMMPS_NS::LAMMPS& lmp = *lammps_;
  if (has_superellipsoids(*lmp.atom)) return "superellipsoids";
  if (LAMMPS_NS::utils::strmatch(lmp.force->pair_style, "^hybrid/scaled")) return "hybrid/scaled";
  if (LAMMPS_NS::utils::strmatch(lmp.force->pair_style, "^hybrid/mol")) return "hybrid/molecular";
  // A pair's relative velocity then depends on the order of the CPU's list.
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    const auto* deform = dynamic_cast<const LAMMPS_NS::FixDeform*>(fix);
    if (deform != nullptr && deform->remapflag == LAMMPS_NS::Domain::V_REMAP && fix->igroup != 0)
      return "fix deform with remap v on a group";
  }
  // Their calls of single() need the masses of the ghosts' bodies.
  for (const LAMMPS_NS::Compute* compute : all_computes(lmp.modify)) {
    if (has_bodies_ && among(compute->style, "pair/local fabric group/group group/group/gpu"))
      return fmt::format("compute {} {} with rigid bodies", compute->id, compute->style);
  }
  const std::string ghost_mover = find_ghost_mover(lmp);
  return ghost_mover.empty() ? find_cpu_reason(lmp, pair_) : ghost_mover;
}

void GrainPair::init_device_style(const Findings& findings) {
  has_bodies_ = rigid_fix_of(*lammps_) != nullptr;
  body_masses_ = {};
  frozen_group_ = findings.frozen_group;
  history_ = static_cast<HistoryFix*>(findings.history);
  types_ = lammps_->atom->ntypes;
  handled_.assign(static_cast<std::size_t>(types_) * types_, false);
  cutoff_ = 0;
  with_lammps_errors(lammps_, [&] {
    attach(findings.obstacle.empty() ? find_obstacle() : findings.obstacle);
    if (!term_) term_ = std::make_unique<GrainTerm>(context().system);
    outsized_radius_ = find_outsized_radius(*lammps_, context().system.ranks);
    if (history_ == nullptr) return;
    if (history_->get_dnum() < findings.layout.size) {
      throw SharedError(
          "the contact models have a longer history than in the first run. Repeat the pair_style "
          "command before the new coefficients");
    }
    history_->serve(cpu_reason().empty() ? &term_->memory() : nullptr, findings.layout);
  });
  if (!cpu_reason().empty())
    context().report.note("a /gpu pair style runs as its CPU style, for " + cpu_reason());
}

void GrainPair::note_type_pair(int i, int j, double cutoff) {
  models_changed_ = true;
  // Commands that write coefficients to a file may come before any run.
  if (handled_.empty()) return;
  handled_[(i - 1) * types_ + j - 1] = handled_[(j - 1) * types_ + i - 1] = true;
  cutoff_ = max(cutoff_, cutoff);
}

// A ghost is needed only as far as its own radius and the largest one reach.
ForceStyle::ShortReach GrainPair::short_reach() const {
  if (outsized_radius_ == 0) return {cutoff_};
  return {min(outsized_radius_ + widest_gap_, cutoff_), {}, true};
}

void GrainPair::send_models() {
  widest_gap_ = 0;
  std::vector<ContactModel<double>> table(handled_.size());
  std::optional<ContactModel<double>> first;
  bool all_alike = true;
  for (std::size_t pair = 0; pair < table.size(); ++pair) {
    if (!handled_[pair]) continue;
    table[pair] =
        model_of(static_cast<int>(pair / types_) + 1, static_cast<int>(pair % types_) + 1);
    widest_gap_ = max(widest_gap_, table[pair].coefficients.breaking_gap(outsized_radius_));
    if (!first) first = table[pair];
    all_alike = all_alike && table[pair] == *first;
  }
  if (all_alike) table = {first.value_or(ContactModel<double>{})};
  term_->set_models(table, types_);
}

bool GrainPair::update_term() {
  // Exclusions change only when LAMMPS rebuilds, and reading them takes a pass over all type pairs.
  if (!models_changed_ && lammps_->neighbor->ago != 0) return false;
  const bool has_new_models = std::exchange(models_changed_, false);
  if (has_new_models) send_models();
  return term_->set_exclusions(read_exclusions(*lammps_, handled_)) || has_new_models;
}

void GrainPair::update_topology() {
  body_masses_.follow(*lammps_, context().system);
  if (history_ != nullptr) history_->send();
}

void GrainPair::before_evaluation() {
  using History = GrainTerm::History;
  const LAMMPS_NS::Update& clock = *lammps_->update;
  History history = History::advances;
  // Package gpu verify passes for a set-up in the middle of a run.
  if (clock.setupflag != 0)
    history = clock.ntimestep == clock.firststep ? History::is_limited : History::is_read;
  const auto sub = as_sub_style(*lammps_->force->pair, pair_);
  const double* weights =
      sub && sub->special_lj != nullptr ? sub->special_lj : lammps_->force->special_lj;
  const Deformation* deformation = offloaded_ ? nullptr : deformation_of(*lammps_);
  term_->configure({clock.dt,
                    history,
                    frozen_group_,
                    {weights[0], weights[1], weights[2], weights[3]},
                    lammps_->domain->deform_vremap != 0,
                    read_cell_rate(*lammps_),
                    deformation != nullptr ? &deformation->flow()->cell_rate : nullptr});
}

bool GrainPair::compute_on_device(int eflag, int vflag) {
  const bool on_device = !needs_cpu_class();
  offloaded_ = true;
  if (on_device) evaluate(eflag, vflag);
  offloaded_ = false;
  if (history_ != nullptr) on_device ? history_->note_evaluation() : history_->update_list();
  return on_device;
}

void GrainPair::prepare_single() {
  if (has_bodies_ && cpu_reason().empty()) {
    lammps_->error->one(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                        "Tessera's granular pair styles cannot give single contacts of rigid "
                        "bodies. Put the pair_style command between 'suffix off' and 'suffix on'");
  }
  if (history_ != nullptr) history_->update_list();
}

// The device's minimizers do not keep the velocities and time steps that the history would see.
const std::string& GrainPair::host_reader() const {
  static const std::string none;
  static const std::string minimization = "a granular pair style in a minimization";
  return minimizes(*lammps_) ? minimization : none;
}

void GrainPair::add_sums(Request request, const Sums<double>& sums) {
  add_to_pair(request, sums, pair_);
}

void GrainPair::add_atom_sums(Request request, const std::vector<AtomSums>& sums) {
  add_to_atoms(request, sums, pair_.eatom, pair_.vatom);
}

void GrainPair::summarize_run() {
  if (term_) context().report.summarize();
}

}  // namespace tessera
