#include "step/step_stages.h"

#include <algorithm>

#include "atoms/raise_halt.h"
#include "step/status.h"
#include "step/step_checks.h"

namespace tessera {

namespace {

// Primes, so that the samples do not keep falling on the steps with output.
constexpr int steps_per_sample = 499;
constexpr int rebuilds_per_sample = 61;

struct BeginStep {
  Journal* journal;
  Account* accounts;

  TESSERA_DEVICE void operator()(int index) const {
    if (index == 0) {
      ++journal->step;
    } else {
      accounts[(index - 1) / Account::copies].copy[(index - 1) % Account::copies] = {};
    }
  }
};

// LAMMPS drops an atom that is past a wall-less face when it rebuilds.
struct FindAtomsOutside {
  AtomStore::View atoms;
  Halt* halt;

  TESSERA_DEVICE void operator()(int atom) const {
    const Vec3d at = atoms.box->fractional(atoms.position[atom]);
    for (int axis = 0; axis < atoms.box->dimension; ++axis) {
      if (atoms.box->periodic[axis] == 0 && (at[axis] < 0 || at[axis] >= 1)) {
        raise_halt(halt, HaltCause::host_rebuild);
      }
    }
  }
};

struct AskForHost {
  Halt* halt;

  TESSERA_DEVICE void operator()(int /*index*/) const { raise_halt(halt, HaltCause::host_rebuild); }
};

}  // namespace

void StepStages::configure(std::vector<ForceTerm*> forces, std::vector<StepAction*> actions,
                           const NeighborRules& rules) {
  triclinic_ = rules.moving_box == NeighborRules::MovingBox::triclinic;
  force_terms_ = std::move(forces);
  actions_ = std::move(actions);
  seam_ = Seam::among(actions_);
}

bool StepStages::needs_virial() const {
  return std::any_of(actions_.begin(), actions_.end(),
                     [](const StepAction* action) { return action->needs_virial(); });
}

void StepStages::reserve_atom_sums(Request request) {
  for (const ForceTerm* term : force_terms_) forces_.reserve_atom_sums(*term, request);
  for (const StepAction* action : actions_) forces_.reserve_atom_sums(*action, request);
}

bool StepStages::samples_time(bool rebuild) {
  const bool of_step = steps_++ % steps_per_sample == 0;
  const bool of_rebuild = rebuild && rebuilds_++ % rebuilds_per_sample == 0;
  return of_step || of_rebuild;
}

std::vector<int> StepStages::prepare(std::int64_t step, bool report) {
  std::vector<int> variants(actions_.size());
  std::transform(actions_.begin(), actions_.end(), variants.begin(),
                 [&](StepAction* action) { return action->prepare(step, report); });
  follows_open_ = std::exchange(open_, seam_ && !report);
  variants.push_back(follows_open_ ? 1 : 0);
  return variants;
}

bool StepStages::move_atoms(Request request, Seam::Refresh offered) {
  Stream& stream = system_.stream;
  const int cleared = request.any() ? forces_.account_count() * Account::copies : 0;
  system_.timer.time(stream, "first half step", [&] {
    for_each(stream, 1 + cleared, BeginStep{system_.journal.data(), forces_.accounts()});
    for (StepAction* action : actions_) action->expect(request);
    if (follows_open_) return seam_->cross(stream, system_, offered);
    for (StepAction* action : actions_) action->initial_integrate(stream);
    for (StepAction* action : actions_) action->post_integrate(stream);
    for (StepAction* action : actions_) action->after_move(stream);
  });
  return follows_open_ && offered != Seam::Refresh::none;
}

void StepStages::ask_for_host(bool in_any_case) {
  Stream& stream = system_.stream;
  const Box& box = system_.atoms.host_box();
  if (in_any_case) for_each(stream, 1, AskForHost{system_.halt.data()});
  if (box.periodic.x + box.periodic.y + box.periodic.z < box.dimension) {
    for_each(stream, system_.atoms.count(),
             FindAtomsOutside{system_.atoms.view(), system_.halt.data()});
  }
  for (StepAction* action : actions_) action->before_rebuild(stream);
}

void StepStages::check_distance() { check_distance_as_cpu(system_.stream, system_, triclinic_); }

bool StepStages::check_forces() {
  const bool checks = system_.precision == Precision::mixed &&
                      std::any_of(actions_.begin(), actions_.end(), [](const StepAction* action) {
                        return action->tames_overlaps();
                      });
  if (checks) check_float_range(system_.stream, system_);
  return checks;
}

void StepStages::compute(Stream& stream, Track track, Request request, Part part) {
  for (ForceTerm* term : force_terms_) {
    if (term->track() == track) forces_.compute(stream, *term, request, part);
  }
}

void StepStages::finish(Request request, bool report) {
  Stream& stream = system_.stream;
  system_.timer.time(stream, "fixes on forces", [&] {
    for (StepAction* action : actions_) {
      if (!open_ || action != seam_->bath) forces_.compute(stream, *action, request);
    }
  });
  if (open_) return;
  system_.timer.time(stream, "second half step", [&] {
    const Accounts accounts{forces_.accounts(), forces_.account_count()};
    for (StepAction* action : actions_) action->final_integrate(stream, accounts);
    for (StepAction* action : actions_) action->end_of_step(stream);
  });
  if (!report) return;
  for (auto& [group, sum] : kinetic_sums_) sum.measure(stream);
  publish();
}

void StepStages::close_last_step() {
  if (!std::exchange(open_, false)) return;
  if (seam_->bath != nullptr) forces_.compute(system_.stream, *seam_->bath, {});
  seam_->integrator->final_integrate(system_.stream, {});
}

void StepStages::publish() {
  std::vector<Copy> copies = status_reports(system_);
  const auto add = [&](const std::vector<Copy>& more) {
    copies.insert(copies.end(), more.begin(), more.end());
  };
  add({system_.atoms.box().to_host()});
  add(forces_.reports());
  for (const StepAction* action : actions_) add(action->reports());
  for (const auto& [group, sum] : kinetic_sums_) add({sum.report()});
  system_.publisher.publish(system_.stream, copies);
}

}  // namespace tessera
