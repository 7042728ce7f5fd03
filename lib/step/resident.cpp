#include "step/resident.h"

#include <algorithm>

#include "runtime/intrinsics.h"

namespace tessera {
namespace {

// So that the columns, the list layout and the capacities follow a system that changes slowly.
constexpr int rebuilds_per_reserve = 1000;
// Where every rebuild is a halt, the host stays this close to the device.
constexpr int steps_per_look_on_host = 4;
// With rare rebuilds it still looks this often, so that a timeout or an error is not missed for
// long.
constexpr int max_steps_per_look = 1000;

}  // namespace

Resident::Resident(System& system, ForceSet& forces)
    : system_(system),
      forces_(forces),
      launcher_(system, forces),
      looks_{Look(system.device), Look(system.device)} {}

void Resident::configure(const Setup& setup) {
  forces_.configure(setup.forces, {setup.actions.begin(), setup.actions.end()}, setup.ranges);
  launcher_.configure(setup.forces, setup.actions, setup.rules.on_host);
  schedule_.set_rules(setup.rules);
  needs_virial_ = std::any_of(setup.actions.begin(), setup.actions.end(),
                              [](const StepAction* action) { return action->needs_virial(); });
}

void Resident::start(std::int64_t step, int age, Host host) {
  host_ = std::move(host);
  system_.journal.upload(system_.stream, {step, 0, {}});
  steps_.clear();
  launched_ = 0;
  reported_ = false;
  last_step_ = step;
  age_ = age;
  rebuilds_ = 0;
  for (Look& look : looks_) look.age = -1;
  launcher_.restart_sampling();
  if (schedule_.rules().on_host && forces_.outdated()) rebuild_before_first_step();
}

// The host's schedule measures displacements from here, and not from after the first move.
void Resident::rebuild_before_first_step() {
  do {
    reserve();
    forces_.rebuild(system_.stream);
    system_.publisher.publish(system_.stream, status_reports(system_));
    system_.stream.synchronize();
  } while (review_status(system_, std::nullopt, host_.warn) == HaltCause::overflow);
  rebuild_owed_ = false;
}

void Resident::step(Request request, bool report, bool force_rebuild) {
  request.virial |= needs_virial_;
  steps_.push_back({++last_step_, request, report, force_rebuild});
  drain(false);
}

void Resident::wait() { drain(true); }

void Resident::drain(bool to_end) {
  while (true) {
    bool running = true;
    while (running && launched_ < steps_.size()) running = launch_next();
    if (running && !to_end) return;

    if (!reported_) launcher_.publish();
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
  launcher_.forget_graphs();
  rebuilds_since_reserve_ = 0;
  rebuild_owed_ = true;
}

// Returns false, with nothing queued, if the host must wait for the device first.
bool Resident::launch_next() {
  const int age = age_ + 1;
  const bool due = steps_[launched_].force_rebuild || schedule_.rebuild_due(age);
  if (forces_.outdated() || (due && rebuilds_since_reserve_ >= rebuilds_per_reserve)) return false;
  const int look_interval = schedule_.rules().on_host ? steps_per_look_on_host : max_steps_per_look;
  const bool looks = (due && !rebuild_owed_) || ++steps_since_look_ >= look_interval;
  if (looks && !look(due && !rebuild_owed_ ? age : 0)) return false;

  Step& step = steps_[launched_++];
  step.age_before = age_;
  step.rebuilds_before = rebuilds_;
  step.due = due;
  const bool rebuild = due || rebuild_owed_;
  rebuild_owed_ = false;
  launcher_.launch(
      {step.request, step.report, false, rebuild, due, schedule_.checks_displacement(age)});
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
  const double used = 2 * bit_cast<float>(state.sites.largest_displacement) +
                      (1 - 1 / state.sites.box_shrinkage) * ranges.reach();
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
  }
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
  launcher_.launch({step.request, step.report, true, true, ask_host, false});
  reported_ = step.report;
  launched_ = 1;
}

Tensor<double> Resident::kinetic_sum(int group) {
  const bool reported = launcher_.has_kinetic_sum(group);
  KineticSum& sum = launcher_.kinetic_sum(group);
  if (!reported) {
    sum.measure(system_.stream);
    system_.publisher.publish(system_.stream, {sum.report()});
    system_.stream.synchronize();
  }
  return sum.reported();
}

}  // namespace tessera
