#include "lib/step/queued_stepper.h"

#include "lib/neighbor/fast_atoms.h"

namespace tessera {
namespace {

// So that the columns, the list layout and the capacities follow a system that changes slowly.
constexpr int rebuilds_per_reserve = 1000;
// They also follow a shrink-wrapped box once a length has changed by this factor.
constexpr double growth_per_reserve = 1.15;
// Where every rebuild is an interrupt, the host stays this close to the device.
constexpr int steps_per_poll_as_cpu = 4;
// With rare rebuilds it still polls this often, so that it soon sees a timeout or an error.
constexpr int max_steps_per_poll = 1000;

}  // namespace

QueuedStepper::QueuedStepper(ForcePipeline& pipeline)
    : Stepper(pipeline),
      launcher_(pipeline, stages_),
      polls_{Poll(system_.device), Poll(system_.device)} {}

void QueuedStepper::configure(const Setup& setup) {
  Stepper::configure(setup);
  launcher_.outdate_graphs();
}

void QueuedStepper::start(std::int64_t step, int age, Host host) {
  Stepper::start(step, age, std::move(host));
  steps_.clear();
  holding_ = false;
  launched_ = 0;
  for (Poll& poll : polls_) poll.age = -1;
  size_at_reserve_ = system_.atoms.host_box().cell.diagonal();
  choose_check();
  if (schedule_.predicts() || !forces_.outdated()) return;
  // The CPU's schedule measures displacements from here, and not from after the first move.
  pipeline_.build_lists();
  follow_new_buffers();
  rebuild_owed_ = false;
}

void QueuedStepper::choose_check() {
  checks_fast_atoms_ = schedule_.predicts() && checking_fast_atoms_pays(system_);
}

void QueuedStepper::step(Request request, Reports reports, Rebuild wanted, HostCalls calls) {
  steps_.push_back({++last_step_, request, reports, wanted, std::move(calls)});
  if (holding_ && steps_.back().calls.empty()) return;
  drain(Until::queued);
  // Host code must run while LAMMPS's clock shows its step.
  if (stages_.missed_host_call()) drain(Until::done);
}

void QueuedStepper::rebuild_now(Request request) {
  Stepper::rebuild_now(request);
  choose_check();
}

void QueuedStepper::follow_edit() {
  Step& step = steps_[launched_ - 1];
  if (!std::exchange(step.due, true)) {
    age_ = 0;
    ++rebuilds_;
    if (schedule_.rules().on_host) ask_for_host_rebuild();
  }
  if (forces_.outdated()) {
    forces_.reserve();
    follow_new_buffers();
  }
  forces_.reserve_atom_sums(step.request);
  Stepper::follow_edit();
}

void QueuedStepper::release() {
  holding_ = false;
  system_.device.activate();
  while (launched_ < steps_.size() && launch_next()) {
  }
}

void QueuedStepper::wait() { drain(Until::done); }

void QueuedStepper::drain(Until until) {
  while (true) {
    bool running = true;
    while (running && launched_ < steps_.size()) running = launch_next();
    if (running && until == Until::queued) return;

    stages_.close_last_step();
    if (!reported_) stages_.send_reports();
    reported_ = true;
    system_.stream.synchronize();
    const InterruptCause cause = pipeline_.review();
    if (cause != InterruptCause::none) {
      resume(cause);
      continue;
    }
    steps_.erase(steps_.begin(), steps_.begin() + static_cast<std::ptrdiff_t>(launched_));
    launched_ = 0;
    if (steps_.empty()) return;
    // The wait was for a change of plan, which needs an idle device.
    reserve();
  }
}

void QueuedStepper::reserve() {
  forces_.reserve();
  follow_new_buffers();
  rebuild_owed_ = true;
}

void QueuedStepper::follow_new_buffers() {
  choose_check();
  launcher_.outdate_graphs();
  rebuilds_since_reserve_ = 0;
  size_at_reserve_ = system_.atoms.host_box().cell.diagonal();
  grid_outgrown_ = false;
}

// A grid with too few or too many cells is only slow. A box thinner than the lists' reach has few.
void QueuedStepper::note_box(const Box& box) {
  const double reach = forces_.ranges().reach();
  for (int axis = 0; axis < box.dimension; ++axis) {
    const double growth = (box.cell.diagonal()[axis] + reach) / (size_at_reserve_[axis] + reach);
    grid_outgrown_ |= box.periodic[axis] == 0 && max(growth, 1 / growth) > growth_per_reserve;
  }
}

// Kernels take the settings by value, so steps are launched directly while those keep changing.
void QueuedStepper::retune(std::int64_t step) {
  if (host_.retune && host_.retune(step)) launcher_.outdate_graphs();
}

// Returns false, with nothing queued, if the host must wait for the device first.
bool QueuedStepper::launch_next() {
  const int age = age_ + 1;
  const bool due = steps_[launched_].wanted >= Rebuild::counted || schedule_.rebuild_due(age);
  const bool refits = grid_outgrown_ || rebuilds_since_reserve_ >= rebuilds_per_reserve;
  if (forces_.outdated() || (due && refits)) return false;
  const NeighborRules& rules = schedule_.rules();
  const bool interrupts = rules.on_host || (rules.as_cpu && rules.check);
  const int poll_interval = interrupts ? steps_per_poll_as_cpu : max_steps_per_poll;
  const bool polls = (due && !rebuild_owed_) || ++steps_since_poll_ >= poll_interval;
  if (polls && !poll(due && !rebuild_owed_ ? age : 0)) return false;

  Step& step = steps_[launched_++];
  step.age_before = age_;
  step.rebuilds_before = rebuilds_;
  step.due = due;
  const bool rebuild = due || rebuild_owed_ || step.wanted == Rebuild::to_settle;
  rebuild_owed_ = false;
  const bool to_host = due && (rules.on_host || step.wanted == Rebuild::on_host);
  retune(step.number);
  const DistanceCheck check =
      checks_fast_atoms_ && !rebuild ? DistanceCheck::fast_atoms : schedule_.distance_check(age);
  StepPlan plan{stages_.workload(step.request, check), step.reports};
  plan.work.rebuild = rebuild;
  if (due) plan.host = to_host ? StepPlan::Host::always : StepPlan::Host::if_needed;
  age_ = due ? 0 : age;
  rebuilds_ += due ? 1 : 0;
  rebuilds_since_reserve_ += due ? 1 : 0;
  launcher_.launch(step.number, plan, step.calls);
  reported_ = step.reports == Reports::yes;
  return true;
}

// Returns false if the device is interrupted.
bool QueuedStepper::poll(int replaced_age) {
  steps_since_poll_ = 0;
  Poll& next = polls_[next_poll_];
  Poll::Seen* seen = next.seen.data();
  system_.host_copier.copy(system_.stream,
                           {{system_.interrupt.data(), &seen->interrupt, sizeof(Interrupt)},
                            {&system_.step_log.data()->step, &seen->step, sizeof(seen->step)},
                            {system_.slots.view().state, &seen->slots, sizeof(SlotState)}});
  system_.stream.record(next.arrived);
  next.age = replaced_age;

  next_poll_ ^= 1;
  Poll& last = polls_[next_poll_];
  const int age = std::exchange(last.age, -1);
  if (age < 0) return true;
  last.arrived.synchronize();
  const Poll::Seen& state = last.seen[0];
  if (state.interrupt.cause != 0) return false;
  for (; launched_ > 0 && steps_.front().number <= state.step; --launched_) steps_.pop_front();
  note_box(state.slots.box);

  const Ranges& ranges = forces_.ranges();
  const double used = checks_fast_atoms_ ? state.slots.skin_needed(ranges.reach())
                                         : state.slots.skin_used(ranges.reach());
  if (age > 0 && ranges.skin > 0) schedule_.note_rebuild(age, used / ranges.skin);
  return true;
}

void QueuedStepper::rebuild_with_host(std::int64_t step) {
  if (!stages_.faces().has_interrupted() || !fit_faces()) return host_.rebuild(step);
  host_.drop_atoms(step);
  forces_.mark_outdated();
}

// The interrupted step has moved its atoms, but has no forces yet.
void QueuedStepper::resume(InterruptCause cause) {
  for (Poll& poll : polls_) poll.age = -1;
  while (steps_.front().number < system_.step_log.host().step) steps_.pop_front();
  Step& step = steps_.front();
  const int age = step.age_before + 1;
  if (cause == InterruptCause::stale_lists) {
    schedule_.note_interrupt(age);
    step.due |= schedule_.restarts_after_interrupt();
    dangerous_rebuilds_ += schedule_.is_dangerous(age) ? 1 : 0;
  }
  step.due |= cause == InterruptCause::host_rebuild;
  age_ = step.due ? 0 : age;
  rebuilds_ = step.rebuilds_before + (step.due ? 1 : 0);

  // Only a list that went stale has not yet asked whether the host must see the atoms.
  bool ask_host = cause == InterruptCause::stale_lists && step.due;
  if (cause == InterruptCause::host_rebuild || (ask_host && schedule_.rules().on_host)) {
    rebuild_with_host(step.number);
    ask_host = false;
  }
  note_box(system_.atoms.host_box());
  if (forces_.outdated() || grid_outgrown_) reserve();
  rebuild_owed_ = false;
  retune(step.number);
  StepPlan plan{stages_.workload(step.request, DistanceCheck::none), step.reports};
  plan.resumes = plan.work.rebuild = true;
  if (ask_host) plan.host = StepPlan::Host::if_needed;
  launcher_.launch(step.number, plan, step.calls);
  reported_ = step.reports == Reports::yes;
  launched_ = 1;
}

}  // namespace tessera
