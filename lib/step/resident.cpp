#include "step/resident.h"

#include "neighbor/fast_atoms.h"

namespace tessera {
namespace {

// So that the columns, the list layout and the capacities follow a system that changes slowly.
constexpr int rebuilds_per_reserve = 1000;
// Where every rebuild is a halt, the host stays this close to the device.
constexpr int steps_per_look_as_cpu = 4;
// With rare rebuilds it still looks this often, so that a timeout or an error is not missed for
// long.
constexpr int max_steps_per_look = 1000;

}  // namespace

Resident::Resident(System& system, ForceSet& forces)
    : Stepper(system, forces),
      launcher_(system, forces, stages_),
      looks_{Look(system.device), Look(system.device)} {}

void Resident::configure(const Setup& setup) {
  Stepper::configure(setup);
  launcher_.forget_graphs();
}

void Resident::start(std::int64_t step, int age, Host host) {
  Stepper::start(step, age, std::move(host));
  steps_.clear();
  holding_ = false;
  launched_ = 0;
  for (Look& look : looks_) look.age = -1;
  choose_check();
  if (!schedule_.predicts() && forces_.outdated()) rebuild_before_first_step();
}

void Resident::choose_check() {
  checks_fast_atoms_ = schedule_.predicts() && checking_fast_atoms_pays(system_);
}

// The CPU's schedule measures displacements from here, and not from after the first move.
void Resident::rebuild_before_first_step() {
  do {
    reserve();
    forces_.rebuild(system_.stream);
    fetch_status(system_);
  } while (review_status(system_, std::nullopt, host_.warn) == HaltCause::overflow);
  rebuild_owed_ = false;
}

void Resident::step(Request request, bool report, Rebuild wanted) {
  request.virial |= stages_.needs_virial();
  steps_.push_back({++last_step_, request, report, wanted});
  if (!holding_) drain(false);
}

void Resident::release() {
  holding_ = false;
  system_.device.activate();
  while (launched_ < steps_.size() && launch_next()) {
  }
}

void Resident::wait() { drain(true); }

void Resident::drain(bool to_end) {
  while (true) {
    bool running = true;
    while (running && launched_ < steps_.size()) running = launch_next();
    if (running && !to_end) return;

    stages_.close_last_step();
    if (!reported_) stages_.publish();
    reported_ = true;
    system_.stream.synchronize();
    const HaltCause cause = review_status(system_, std::nullopt, host_.warn);
    if (cause != HaltCause::none) {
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

void Resident::reserve() {
  forces_.reserve();
  choose_check();
  launcher_.forget_graphs();
  rebuilds_since_reserve_ = 0;
  rebuild_owed_ = true;
}

// Kernels take the settings by value, so steps are launched directly while those keep changing.
void Resident::retune(std::int64_t step) {
  if (host_.retune && host_.retune(step)) launcher_.forget_graphs();
}

// Returns false, with nothing queued, if the host must wait for the device first.
bool Resident::launch_next() {
  const int age = age_ + 1;
  const bool due = steps_[launched_].wanted >= Rebuild::counted || schedule_.rebuild_due(age);
  if (forces_.outdated() || (due && rebuilds_since_reserve_ >= rebuilds_per_reserve)) return false;
  const NeighborRules& rules = schedule_.rules();
  const bool halts = rules.on_host || (rules.as_cpu && rules.check);
  const int look_interval = halts ? steps_per_look_as_cpu : max_steps_per_look;
  const bool looks = (due && !rebuild_owed_) || ++steps_since_look_ >= look_interval;
  if (looks && !look(due && !rebuild_owed_ ? age : 0)) return false;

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
  launcher_.launch(step.number, {step.request, step.report, false, rebuild, due, to_host, check});
  reported_ = step.report;
  age_ = due ? 0 : age;
  rebuilds_ += due ? 1 : 0;
  rebuilds_since_reserve_ += due ? 1 : 0;
  return true;
}

// Returns false if the device has halted.
bool Resident::look(int replaced_age) {
  steps_since_look_ = 0;
  Look& next = looks_[next_look_];
  Look::Seen* seen = next.seen.data();
  system_.publisher.publish(system_.stream,
                            {{system_.halt.data(), &seen->halt, sizeof(Halt)},
                             {&system_.journal.data()->step, &seen->step, sizeof(seen->step)},
                             {system_.sites.view().state, &seen->sites, sizeof(SiteState)}});
  system_.stream.record(next.arrived);
  next.age = replaced_age;

  next_look_ ^= 1;
  Look& last = looks_[next_look_];
  const int age = std::exchange(last.age, -1);
  if (age < 0) return true;
  last.arrived.synchronize();
  const Look::Seen& state = last.seen[0];
  if (state.halt.cause != 0) return false;
  for (; launched_ > 0 && steps_.front().number <= state.step; --launched_) steps_.pop_front();

  const Ranges& ranges = forces_.ranges();
  const double used = checks_fast_atoms_ ? state.sites.skin_needed(ranges.reach())
                                         : state.sites.skin_used(ranges.reach());
  if (age > 0 && ranges.skin > 0) schedule_.note_rebuild(age, used / ranges.skin);
  return true;
}

// The halted step has moved its atoms, but has no forces yet.
void Resident::resume(HaltCause cause) {
  for (Look& look : looks_) look.age = -1;
  while (steps_.front().number < system_.journal.host().step) steps_.pop_front();
  Step& step = steps_.front();
  const int age = step.age_before + 1;
  if (cause == HaltCause::stale_lists) {
    schedule_.note_halt(age);
    step.due |= schedule_.restarts_after_halt();
    dangerous_rebuilds_ += schedule_.is_dangerous(age) ? 1 : 0;
  }
  if (cause == HaltCause::float_overflow) {
    host_.use_double(step.number);
    forces_.clear_accounts(system_.stream);
  }
  step.due |= cause == HaltCause::host_rebuild;
  age_ = step.due ? 0 : age;
  rebuilds_ = step.rebuilds_before + (step.due ? 1 : 0);

  // Only a list that went stale has not yet asked whether the host must see the atoms.
  bool ask_host = cause == HaltCause::stale_lists && step.due;
  if (cause == HaltCause::host_rebuild || (ask_host && schedule_.rules().on_host)) {
    host_.rebuild(step.number);
    ask_host = false;
  }
  if (cause == HaltCause::overflow || forces_.outdated()) reserve();
  rebuild_owed_ = false;
  retune(step.number);
  launcher_.launch(step.number, {step.request, step.report, true, true, ask_host});
  reported_ = step.report;
  launched_ = 1;
}

}  // namespace tessera
