#include "lib/step/stepper.h"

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
// A host that is late stalls all ranks, so several keep a longer queue.
constexpr int least_steps_per_poll_of_ranks = 16;

}  // namespace

Stepper::Stepper(ForcePipeline& pipeline)
    : system_(pipeline.system()),
      forces_(pipeline.forces()),
      pipeline_(pipeline),
      stages_(pipeline),
      launcher_(pipeline, stages_),
      polls_{Poll(system_.device), Poll(system_.device)} {}

void Stepper::configure(const Setup& setup) {
  forces_.configure(setup.forces, {setup.actions.begin(), setup.actions.end()}, setup.ranges);
  stages_.configure(setup.actions, setup.rules.moving_box, setup.faces);
  loses_atoms_ = false;
  schedule_.set_rules(setup.rules);
  // An evaluation for host code inside the step has put its own there.
  pipeline_.set_host(host_.forces);
  launcher_.outdate_graphs();
  host_has_acted_ = true;
}

void Stepper::start(std::int64_t step, int age, Host host) {
  host_ = std::move(host);
  pipeline_.set_host(host_.forces);
  pipeline_.consensus().forget_interrupt();
  system_.step_log.upload(system_.stream, {step, 0, {}});
  last_step_ = step;
  progress_ = {age};
  dangerous_rebuilds_ = 0;
  reported_ = holding_ = awaits_migration_ = false;
  stages_.start();
  steps_.clear();
  launched_ = 0;
  for (Poll& poll : polls_) poll.age = -1;
  size_at_reserve_ = system_.atoms.host_box().cell.diagonal();
  choose_check();
  // The CPU's schedule measures displacements from here, and not from after the first move.
  if ((schedule_.predicts() && !several()) || !pipeline_.outdated()) return;
  pipeline_.build_lists();
  follow_new_buffers();
  rebuild_owed_ = false;
}

void Stepper::set_next_step(std::int64_t step) {
  const auto shift = static_cast<int>(step - 1 - std::exchange(last_step_, step - 1));
  if (shift != 0) pipeline_.clear_tallies({}, shift);
  stages_.forget_last_rebuild();
}

void Stepper::choose_check() {
  checks_fast_atoms_ = !several() && schedule_.predicts() && checking_fast_atoms_pays(system_);
}

void Stepper::step(Request request, Reports reports, Rebuild wanted, HostCalls calls) {
  if (several() && host_has_acted_) rebuild_owed_ = pipeline_.outdated();
  host_has_acted_ = !calls.empty();
  steps_.push_back({++last_step_, request, reports, wanted, std::move(calls)});
  if (holding_ && steps_.back().calls.empty()) return;
  drain(Until::queued);
  // Host code must run while LAMMPS's clock shows its step.
  if (stages_.missed_host_call()) drain(Until::done);
}

void Stepper::rebuild_now(Request request) {
  pipeline_.build_lists();
  forces_.reserve_atom_sums(request);
  choose_check();
}

void Stepper::follow_edit() {
  if (several()) return stages_.follow_edit();
  Step& step = steps_[launched_ - 1];
  if (!std::exchange(step.due, true)) {
    progress_.age = 0;
    ++progress_.rebuilds;
    if (schedule_.rules().on_host) ask_for_host_rebuild();
  }
  if (forces_.outdated()) {
    forces_.reserve();
    follow_new_buffers();
  }
  forces_.reserve_atom_sums(step.request);
  stages_.follow_edit();
}

void Stepper::release() {
  holding_ = false;
  system_.device.activate();
  while (launched_ < steps_.size() && launch_next()) {
  }
}

void Stepper::drain(Until until) {
  while (true) {
    bool running = true;
    while (running && launched_ < steps_.size()) running = launch_next();
    if (running && !awaits_migration_ && until == Until::queued) return;

    stages_.close_last_step();
    if (!reported_) stages_.send_reports();
    reported_ = host_has_acted_ = true;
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

void Stepper::reserve() {
  forces_.reserve();
  follow_new_buffers();
  rebuild_owed_ = true;
}

void Stepper::follow_new_buffers() {
  choose_check();
  launcher_.outdate_graphs();
  rebuilds_since_reserve_ = 0;
  size_at_reserve_ = system_.atoms.host_box().cell.diagonal();
  grid_outgrown_ = false;
}

// A grid with too few or too many cells is only slow. A box thinner than the lists' reach has few.
void Stepper::note_box(const Box& box) {
  const double reach = forces_.ranges().reach();
  for (int axis = 0; axis < box.dimension; ++axis) {
    const double growth = (box.cell.diagonal()[axis] + reach) / (size_at_reserve_[axis] + reach);
    grid_outgrown_ |= box.periodic[axis] == 0 && max(growth, 1 / growth) > growth_per_reserve;
  }
}

// Kernels take the settings by value, so steps are launched directly while those keep changing.
void Stepper::retune(std::int64_t step) {
  if (host_.retune && host_.retune(step)) launcher_.outdate_graphs();
}

// Several ranks get new buffers at each migration.
bool Stepper::must_wait(bool due) const {
  if (several()) return awaits_migration_ || pipeline_.consensus().knows_of_interrupt();
  const bool refits = grid_outgrown_ || rebuilds_since_reserve_ >= rebuilds_per_reserve;
  return forces_.outdated() || (due && refits);
}

// For a step that rebuilds.
bool Stepper::must_migrate(const Step& step) const {
  return several() && (forces_.ranges().leeway == 0 || step.wanted != Rebuild::as_scheduled ||
                       rebuild_owed_ || migrations_.due(progress_.since_migration));
}

// Returns false, with nothing queued, if the host must wait for the device first.
bool Stepper::launch_next() {
  Step& step = steps_[launched_];
  const int age = progress_.age + 1;
  const DistanceCheck usual_check = schedule_.distance_check(age);
  const bool due = step.wanted >= Rebuild::counted || schedule_.rebuild_due(age) ||
                   (progress_.overdue && usual_check != DistanceCheck::none);
  if (must_wait(due)) return false;
  const bool rebuild = due || rebuild_owed_ || step.wanted == Rebuild::to_settle ||
                       (step.wanted == Rebuild::without_strays && progress_.has_strays);
  const NeighborRules& rules = schedule_.rules();
  const bool interrupts = rules.on_host || (rules.as_cpu && rules.check);
  const int poll_interval = interrupts ? steps_per_poll_as_cpu : max_steps_per_poll;
  const bool replaces_list = due && !rebuild_owed_ && !must_migrate(step);
  const int least_interval = several() ? min(least_steps_per_poll_of_ranks, poll_interval) : 1;
  const bool polls = ++steps_since_poll_ >= (replaces_list ? least_interval : poll_interval);
  if (polls && !poll(replaces_list ? age : 0)) return false;

  ++launched_;
  step.before = progress_;
  step.due = due;
  const DistanceCheck check =
      checks_fast_atoms_ && !rebuild ? DistanceCheck::fast_atoms : usual_check;
  StepPlan plan{stages_.workload(step.request, check), step.reports};
  plan.work.rebuild = rebuild;
  const bool to_host = rules.on_host || step.wanted == Rebuild::on_host;
  if (due) plan.host = to_host ? StepPlan::Host::always : StepPlan::Host::if_needed;
  progress_.age = due ? 0 : age;
  progress_.rebuilds += due ? 1 : 0;
  progress_.overdue = progress_.overdue && !due;
  progress_.settled = false;
  rebuilds_since_reserve_ += due ? 1 : 0;
  launch(step, plan);
  return true;
}

void Stepper::launch(Step& step, StepPlan plan) {
  const bool builds = plan.work.rebuild && !plan.work.lists_built;
  awaits_migration_ = step.migrates = plan.migrates = builds && must_migrate(step);
  if (builds && several() && !plan.migrates) {
    ++progress_.since_migration;
    progress_.has_strays = true;
  }
  rebuild_owed_ = false;
  retune(step.number);
  launcher_.launch(step.number, plan, step.calls);
  reported_ = step.reports == Reports::yes && !plan.migrates;
}

// Returns false if the device is interrupted.
bool Stepper::poll(int replaced_age) {
  steps_since_poll_ = 0;
  Poll& next = polls_[next_poll_];
  Poll::Seen* seen = next.seen.data();
  std::vector<Copy> copies{{system_.interrupt.data(), &seen->interrupt, sizeof(Interrupt)},
                           {&system_.step_log.data()->step, &seen->step, sizeof(seen->step)},
                           {system_.slots.view().state, &seen->slots, sizeof(SlotState)}};
  if (several())
    copies.push_back({pipeline_.consensus().status().data(), &seen->agreed, sizeof(seen->agreed)});
  system_.host_copier.copy(system_.stream, copies);
  system_.stream.record(next.arrived);
  next.age = replaced_age;

  next_poll_ ^= 1;
  Poll& last = polls_[next_poll_];
  const int age = std::exchange(last.age, -1);
  if (age < 0) return true;
  last.arrived.synchronize();
  const Poll::Seen& state = last.seen[0];
  if ((several() ? state.agreed.cause : state.interrupt.cause) != 0) return false;
  // The last step is kept, since its forces may have been interrupted after its agreement.
  for (; launched_ > 0 && steps_.front().number < state.step; --launched_) steps_.pop_front();
  note_box(state.slots.box);

  const Ranges& ranges = forces_.ranges();
  double used = checks_fast_atoms_ ? state.slots.skin_needed(ranges.reach())
                                   : state.slots.skin_used(ranges.reach());
  if (several()) used = state.agreed.skin_used;
  if (age > 0 && ranges.skin > 0) schedule_.note_rebuild(age, used / ranges.skin);
  return true;
}

std::int64_t Stepper::abandon() {
  stages_.send_reports();
  system_.stream.synchronize();
  system_.stream.zero(system_.interrupt.data(), sizeof(Interrupt));
  // An error stops the other ranks only at their next agreement.
  const auto step = static_cast<double>(system_.step_log.host().step);
  return static_cast<std::int64_t>(-system_.ranks.largest(-step));
}

Tensor<double> Stepper::kinetic_sum(KineticGroups groups) {
  const bool reported = stages_.has_kinetic_sum(groups) && !stages_.in_host_call();
  KineticSum& sum = stages_.kinetic_sum(groups);
  if (!reported) {
    sum.measure(system_.stream);
    system_.host_copier.copy(system_.stream, {sum.report()});
    system_.stream.synchronize();
  }
  Tensor<double> total = sum.reported();
  system_.ranks.sum(&total.xx, sizeof(total) / sizeof(double));
  return total;
}

}  // namespace tessera
