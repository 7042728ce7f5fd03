#include "lib/step/step_stages.h"

#include <algorithm>

#include "lib/actions/pre_force_action.h"
#include "lib/step/step_kernels.h"

namespace tessera {
namespace {

// Primes, so that the samples do not keep falling on the steps with output.
constexpr int steps_per_sample = 499;
constexpr int rebuilds_per_sample = 61;

}  // namespace

void StepStages::configure(std::vector<StepAction*> actions, MovingBox moving_box,
                           const FaceRules& faces) {
  faces_.configure(faces);
  actions_ = std::move(actions);
  fused_kick_ = FusedKick::among(actions_);
  least_work_ = {};
  least_work_.moving_box = moving_box;
  for (const StepAction* action : actions_) {
    least_work_.request.virial |= action->needs_virial();
    least_work_.request.energy |= action->needs_energy();
    least_work_.checks_float_range |= action->tames_overlaps();
  }
}

Workload StepStages::workload(Request request, DistanceCheck check) const {
  Workload work = least_work_;
  request.virial |= work.request.virial;
  request.energy |= work.request.energy;
  work.request = request;
  work.check = check;
  return work;
}

bool StepStages::samples_time(const Workload& work) {
  const bool of_step = steps_++ % steps_per_sample == 0;
  const bool of_rebuild = work.rebuild && rebuilds_++ % rebuilds_per_sample == 0;
  return of_step || of_rebuild;
}

std::vector<int> StepStages::prepare(std::int64_t step, Reports reports, const HostCalls& calls) {
  step_ = step;
  calls_ = &calls;
  missed_host_call_ = edited_ = false;
  if (!calls.empty()) close_last_step();
  std::vector<int> variants;
  variants.reserve(actions_.size() + 1);
  // Host code inside the step may read the sums of any fix.
  const Reports read = calls.empty() ? reports : Reports::yes;
  for (StepAction* action : actions_) variants.push_back(action->prepare(step, read));
  follows_open_ = std::exchange(open_, fused_kick_ && reports == Reports::no && calls.empty());
  variants.push_back(follows_open_ ? 1 : 0);
  return variants;
}

void StepStages::follow_edit() {
  edited_ = true;
  for (StepAction* action : actions_) action->prepare(step_, Reports::yes);
}

// Host code is no part of the device's time, so a step that has some times each action alone.
template <class Enqueue>
void StepStages::in_stage(const char* name, Enqueue enqueue) {
  stage_ = name;
  calls_->empty() ? system_.timer.time(system_.stream, name, enqueue) : enqueue();
}

// By index, since host code may have the actions configured anew.
template <class Act>
void StepStages::at_hook(Hook hook, Act act) {
  for (std::size_t k = 0; k < actions_.size(); ++k) {  // NOLINT(modernize-loop-convert)
    call_host(hook, actions_[k]);
    const auto enqueue = [&] { act(*actions_[k]); };
    calls_->empty() ? enqueue() : system_.timer.time(system_.stream, stage_, enqueue);
  }
  call_host(hook, nullptr);
}

void StepStages::call_host(Hook hook, const StepAction* before) {
  for (const HostCall& call : *calls_) {
    if (call.hook != hook || call.before != before || missed_host_call_) continue;
    if (call.only_after_rebuild && last_rebuild_ != step_) continue;
    // An exception leaves this set.
    in_host_call_ = true;
    if (call.while_waiting) call.while_waiting();
    missed_host_call_ = !wait_for_device();
    if (!missed_host_call_) call.run();
    in_host_call_ = false;
  }
}

// Returns false if any rank's device is interrupted.
bool StepStages::wait_for_device() {
  send_reports();
  system_.stream.synchronize();
  return !system_.ranks.any(system_.interrupt.host().cause != 0);
}

void StepStages::expect(Request request) {
  for (StepAction* action : actions_) action->expect(request);
}

bool StepStages::move_atoms(Request request, std::optional<SkinTest> refresh) {
  Stream& stream = system_.stream;
  in_stage("first half step", [&] {
    pipeline_.clear_tallies(request, 1);
    expect(request);
    if (follows_open_) return fused_kick_->enqueue(stream, system_, refresh);
    at_hook(Hook::initial_integrate, [&](StepAction& action) { action.initial_integrate(stream); });
    at_hook(Hook::post_integrate, [&](StepAction& action) { action.post_integrate(stream); });
    for (StepAction* action : actions_) action->after_move(stream);
    if (std::exchange(asks_for_host_, false))
      interrupt_for(InterruptCause::host_rebuild, stream, system_);
  });
  return follows_open_ && refresh;
}

// The faces come last, so that they move only in a rebuild that stays on the device.
void StepStages::check_before_rebuild() {
  for (StepAction* action : actions_) action->before_rebuild(system_.stream);
  faces_.measure(system_.stream);
  if (faces_.wraps()) follow_faces();
}

void StepStages::move_faces() {
  if (!faces_.wraps()) return;
  faces_.move_faces();
  follow_faces();
}

void StepStages::follow_faces() {
  for (StepAction* action : actions_) action->after_shrink_wrap(system_.stream, faces_.refit());
}

void StepStages::compute_forces(Workload work) {
  if (work.rebuild) last_rebuild_ = step_;
  const auto precedes_forces = [](const HostCall& call) { return call.hook == Hook::pre_force; };
  std::vector<PreForceAction*> due;
  for (StepAction* action : actions_) {
    auto* early = dynamic_cast<PreForceAction*>(action);
    if (early != nullptr && early->is_due()) due.push_back(early);
  }
  if (!due.empty() || std::any_of(calls_->begin(), calls_->end(), precedes_forces)) {
    pipeline_.begin(work);
    for (PreForceAction* action : due) action->pre_force(system_.stream);
    call_host(Hook::pre_force, nullptr);
    // The pair coordinates are refreshed again, which gives them any new charges.
    work.rebuild = work.interior_refreshed = false;
    work.check = DistanceCheck::none;
  }
  pipeline_.evaluate(work);
}

void StepStages::finish(Request request, Reports reports) {
  Stream& stream = system_.stream;
  call_host(Hook::pre_reverse, nullptr);
  in_stage("fixes on forces", [&] {
    at_hook(Hook::post_force, [&](StepAction& action) {
      if (!open_ || &action != fused_kick_->bath) forces_.compute(stream, action, request);
    });
  });
  if (open_) return;
  in_stage("second half step", [&] {
    at_hook(Hook::final_integrate, [&](StepAction& action) {
      action.final_integrate(stream, {forces_.accumulators(), forces_.accumulator_count()});
    });
    at_hook(Hook::end_of_step, [&](StepAction& action) { action.end_of_step(stream); });
  });
  if (reports == Reports::no) return;
  for (auto& [group, sum] : kinetic_sums_) sum.measure(stream);
  send_reports();
}

void StepStages::close_last_step() {
  if (!std::exchange(open_, false)) return;
  if (fused_kick_->bath != nullptr) forces_.compute(system_.stream, *fused_kick_->bath, {});
  fused_kick_->integrator->final_integrate(system_.stream, {});
}

void StepStages::send_reports() {
  std::vector<Copy> copies = status_reports(system_);
  const auto add = [&](const std::vector<Copy>& more) {
    copies.insert(copies.end(), more.begin(), more.end());
  };
  add({system_.atoms.box().to_host()});
  if (system_.ranks.several()) add({pipeline_.consensus().status().to_host()});
  add(forces_.reports());
  add(faces_.reports());
  for (const StepAction* action : actions_) add(action->reports());
  for (const auto& [group, sum] : kinetic_sums_) add({sum.report()});
  system_.host_copier.copy(system_.stream, copies);
}

}  // namespace tessera
