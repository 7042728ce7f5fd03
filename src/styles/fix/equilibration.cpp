#include "src/styles/fix/equilibration.h"

#include <algorithm>

#include "atom.h"
#include "domain.h"
#include "force.h"
#include "group.h"
#include "input.h"
#include "neighbor.h"
#include "src/core/context.h"
#include "src/core/errors.h"
#include "src/core/formulas.h"
#include "src/core/host_fix.h"
#include "src/core/neighbor_settings.h"
#include "src/lammps/charge_fixes.h"
#include "src/lammps/lists.h"
#include "update.h"
#include "variable.h"

namespace tessera {
namespace {

constexpr int depth = ChargeSolver::history_depth;

}  // namespace

void Equilibration::start(const Settings& settings) {
  settings_ = settings;
  configured_ = false;
  with_lammps_errors(lammps_, [&] {
    attach(find_cpu_reason());
    if (!solver_) solver_ = std::make_unique<ChargeSolver>(context().system);
  });
}

bool Equilibration::is_listed(int i, int j) const {
  return settings_.list_owner == nullptr ||
         lists_types(*lammps_->force->pair, *settings_.list_owner, i, j);
}

bool Equilibration::has_rows(int type) const {
  for (int other = 1; other <= lammps_->atom->ntypes; ++other) {
    if (is_listed(type, other)) return true;
  }
  return false;
}

std::string Equilibration::find_cpu_reason() const {
  const LAMMPS_NS::Force& force = *lammps_->force;
  const ChargeModel& model = settings_.model;
  // A mesh is scaled by the largest charge that the host has seen.
  if (force.kspace != nullptr) return "a kspace style";
  if (!(model.taper_start < model.cutoff)) return "a taper that starts at or beyond its cutoff";
  for (int i = 1; i <= lammps_->atom->ntypes; ++i) {
    // The CPU's sums then end wherever its list happens to.
    for (int j = i; j <= lammps_->atom->ntypes; ++j) {
      const double listed_sq = force.pair != nullptr ? force.pair->cutsq[i][j] : 0;
      if (is_listed(i, j) && square(model.cutoff) > listed_sq * (1 + 1e-12))
        return "a cutoff beyond the pair style's";
    }
  }
  // Only qeq/reaxff ignores the other atoms.
  if (!LAMMPS_NS::utils::strmatch(fix_.style, "^qeq/reax")) {
    bool leaves_atoms_out = lammps_->group->count(fix_.igroup) != lammps_->atom->natoms ||
                            lammps_->neighbor->includegroup != 0;
    for (int type = 1; type <= lammps_->atom->ntypes; ++type) leaves_atoms_out |= !has_rows(type);
    if (leaves_atoms_out) return "only some of the atoms";
  }
  // The device solves before the host's fixes have their turn.
  for (int index = 0; lammps_->modify->fix[index] != &fix_; ++index) {
    const LAMMPS_NS::Fix& earlier = *lammps_->modify->fix[index];
    if ((lammps_->modify->fmask[index] & LAMMPS_NS::FixConst::PRE_FORCE) != 0 &&
        dynamic_cast<const DeviceFix*>(&earlier) == nullptr && !among(earlier.style, "OMP"))
      return command_of(earlier) + " defined before it";
  }
  return settings_.efield != nullptr ? field_obstacle() : "";
}

std::string Equilibration::field_obstacle() const {
  const EfieldMembers efield = members_of_efield(*settings_.efield);
  if (efield.is_per_atom) return "an atom-style field";
  for (const char* name : efield.variables) {
    if (name != nullptr && !follows_from_clock(*lammps_, name))
      return fmt::format("variable {} in {}", name, command_of(*settings_.efield));
  }
  // The potential would depend on the image flags.
  const LAMMPS_NS::Domain& domain = *lammps_->domain;
  for (int axis = 0; axis < 2 && domain.triclinic != 0; ++axis) {
    const bool has_field = efield.variables.at(axis) != nullptr || efield.constant[axis] != 0;
    if (has_field && (domain.zperiodic != 0 || (axis == 0 && domain.yperiodic != 0)))
      return "a field along a tilted periodic edge";
  }
  if (changes_with_time(efield.region)) return "a field in a region that changes";
  return region_obstacle(efield.region);
}

// LAMMPS has its exclusions ready only after the fixes' init().
bool Equilibration::update_term() {
  if (std::exchange(configured_, true)) return false;
  const int types = lammps_->atom->ntypes;
  ExclusionRules exclusions = read_exclusions(*lammps_);
  std::vector<ChargeElement> elements;
  for (int i = 1; i <= types; ++i) {
    // A gamma of zero shields an atom from all others.
    const double gamma = std::fabs(settings_.gamma[i]);
    elements.push_back({settings_.electronegativity[i], settings_.hardness[i],
                        gamma > 0 ? std::pow(gamma, -1.5) : 1,
                        settings_.bond_cutoff != nullptr ? settings_.bond_cutoff[i] : 0,
                        has_rows(i)});
    for (int j = 1; j <= types; ++j) {
      if (!is_listed(i, j) || gamma * settings_.gamma[j] == 0)
        exclusions.type_pairs[(i - 1) * types + j - 1] = 1;
    }
  }
  if (std::count(exclusions.type_pairs.begin(), exclusions.type_pairs.end(), 1) == 0)
    exclusions.type_pairs.clear();

  ChargeModel model = settings_.model;
  model.groups |= lammps_->group->bitmask[lammps_->neighbor->includegroup];
  FieldExtent field{};
  if (const LAMMPS_NS::Fix* efield = settings_.efield)
    field = {efield->groupbit, read_shape(members_of_efield(*efield).region)};
  solver_->configure(model, elements, exclusions, field);

  if (double** border = histories_().border) {
    ChargeSolver::History history{};
    std::copy_n(border[1], depth, history.begin());
    std::copy_n(border[0], depth, history.begin() + depth);
    solver_->border_history().upload(context().system.stream, &history, 1);
  }
  return true;
}

void Equilibration::update_topology() {
  const Histories histories = histories_();
  solver_->history().follow([&](int atom, double* values) {
    std::copy_n(histories.first[atom], depth, values);
    std::copy_n(histories.second[atom], depth, values + depth);
  });
}

void Equilibration::keep_history(int atom, const Histories& histories) const {
  const double* values = &rows_[std::size_t{2} * depth * atom];
  std::copy_n(values, depth, histories.first[atom]);
  std::copy_n(values + depth, depth, histories.second[atom]);
}

void Equilibration::fetch_history() {
  const Histories histories = histories_();
  const int count = lammps_->atom->nlocal;
  rows_.resize(std::size_t{2} * depth * count);
  solver_->history().download(rows_.data());
  for (int atom = 0; atom < count; ++atom) keep_history(atom, histories);
  if (histories.border == nullptr) return;
  const ChargeSolver::History border =
      solver_->border_history().download(context().system.stream, 1)[0];
  std::copy_n(border.begin(), depth, histories.border[1]);
  std::copy_n(border.begin() + depth, depth, histories.border[0]);
}

void Equilibration::fetch_history(const std::vector<int>& atoms) {
  const Histories histories = histories_();
  rows_.resize(std::size_t{2} * depth * lammps_->atom->nlocal);
  solver_->history().download(atoms, rows_.data());
  for (const int atom : atoms) keep_history(atom, histories);
}

Vec3d Equilibration::present_field() const {
  const EfieldMembers efield = members_of_efield(*settings_.efield);
  LAMMPS_NS::Variable& variables = *lammps_->input->variable;
  Vec3d field = efield.constant;
  for (int axis = 0; axis < 3; ++axis) {
    if (const char* name = efield.variables.at(axis))
      field.set(axis, variables.compute_equal(variables.find(name)));
  }
  return field;
}

void Equilibration::plan(LAMMPS_NS::bigint step) {
  if (settings_.efield != nullptr) solver_->plan_field(step, present_field());
}

void Equilibration::solve_for_host() {
  System& system = context().system;
  PrecisionChoice& precision = context().precision;
  // Either precision meets the tolerance, so a step keeps the one that its forces will have.
  const LAMMPS_NS::Update& update = *lammps_->update;
  std::optional<PrecisionChoice::Scope> as_in_steps;
  if (!precision.is_for_dynamics() && update.whichflag == 1 && update.setupflag == 0 &&
      system.precision == Precision::mixed)
    as_in_steps.emplace(precision, PrecisionChoice::Purpose::dynamics);
  // This uploads the atoms, and leaves the lists valid.
  evaluate(0, 0);
  with_lammps_errors(lammps_, [&] {
    if (settings_.efield != nullptr) solver_->set_field(present_field());
    solver_->rearm(system.stream);
    solver_->solve(system.stream);
    solver_->rearm(system.stream);
    system.host_copier.copy(system.stream, {solver_->status().to_host()});
    fetch_history();
  });
  host_step_ = update.ntimestep;
}

bool Equilibration::fetch_charges() {
  const unsigned solves = solver_->status().host().solves;
  if (std::exchange(solves_seen_, solves) == solves) return false;
  System& system = context().system;
  const AtomRecords records = system.atoms.records({field::charge}, system.atoms.count());
  system.atoms.pack(system.stream, records.fields, {records.count}, records.words);
  system.stream.synchronize();
  double* charges = lammps_->atom->q;
  context().threads.for_each_piece(records.count, [&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) charges[atom] = records.get(field::charge, atom);
  });
  return true;
}

void Equilibration::review_failures(const std::function<void(const FailedSolve&)>& warn) {
  const unsigned end = solver_->status().host().failures;
  const unsigned count = end - std::exchange(failures_seen_, end);
  const unsigned kept = min<unsigned>(count, SolverStatus::kept_failures);
  const std::optional<LAMMPS_NS::bigint> host_step = std::exchange(host_step_, std::nullopt);
  for (unsigned number = end - kept; number != end; ++number) {
    FailedSolve failure = solver_->failure(number);
    failure.step = host_step.value_or(failure.step);
    warn(failure);
  }
}

}  // namespace tessera
