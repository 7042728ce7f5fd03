#include "step/lockstep.h"

#include "runtime/tuning.h"

namespace tessera {

Lockstep::Lockstep(System& system, ForceSet& forces)
    : Stepper(system, forces),
      team_(system, forces),
      mesh_stream_(system.device, system.stream.halt_flag(), Stream::Priority::high),
      halo_stream_(system.device, system.stream.halt_flag(), Stream::Priority::high),
      fork_(system.device),
      join_(system.device) {}

void Lockstep::start(std::int64_t step, int age, Host host) {
  Stepper::start(step, age, std::move(host));
  if (team_.outdated()) team_.rebuild(std::nullopt, host_.warn);
  overdue_ = false;
}

void Lockstep::step(Request request, bool report, Rebuild wanted) {
  request.virial |= stages_.needs_virial();
  ++last_step_;
  if (host_.retune) host_.retune(last_step_);
  const int age = age_ + 1;
  const DistanceCheck check = schedule_.distance_check(age);
  const bool checks = check != DistanceCheck::none;
  bool counted = wanted >= Rebuild::counted || schedule_.rebuild_due(age) || (overdue_ && checks);
  bool rebuilds = counted || wanted == Rebuild::to_settle;

  StageTimer& timer = system_.timer;
  timer.set_measuring(stages_.samples_time(rebuilds));
  overlaps_ = !timer.measuring() && !request.per_atom();
  settled_ = false;
  stages_.prepare(last_step_, report);
  stages_.move_atoms(request);

  const HaltCause cause = rebuilds ? HaltCause::none : try_old_lists(request, check);
  if (cause != HaltCause::none) {
    if (cause == HaltCause::host_rebuild) wanted = Rebuild::on_host;
    rebuilds = true;
    counted = checks || wanted == Rebuild::on_host;
    overdue_ = !counted;
    if (cause == HaltCause::stale_lists && schedule_.is_dangerous(age)) ++dangerous_rebuilds_;
  }
  if (rebuilds) {
    counted |= rebuild(counted, wanted);
    start_forces(request, false);
  }
  age_ = counted ? 0 : age;
  rebuilds_ += counted ? 1 : 0;

  finish_forces(request);
  if (forces_overflow()) {
    host_.use_double(last_step_);
    forces_.clear_accounts(system_.stream);
    rebuild(false, Rebuild::as_scheduled);
    start_forces(request, false);
    finish_forces(request);
  }
  stages_.finish(request, report);
  reported_ = report;
  timer.set_measuring(true);
}

bool Lockstep::forces_overflow() {
  if (!stages_.check_forces()) return false;
  fetch_status(system_);
  return review_status(system_, std::nullopt, host_.warn) == HaltCause::float_overflow;
}

HaltCause Lockstep::try_old_lists(Request request, DistanceCheck check) {
  if (check == DistanceCheck::moving_box) stages_.check_distance();
  start_forces(request, check == DistanceCheck::half_skin);
  const TeamForces::Verdict verdict = team_.agree();
  if (!verdict.halted) {
    schedule_.note_step(age_ + 1, verdict.skin_used);
    return HaltCause::none;
  }
  mesh_stream_.synchronize();
  fetch_status(system_);
  const HaltCause cause = review_status(system_, std::nullopt, host_.warn);
  forces_.clear_accounts(system_.stream);
  return cause;
}

void Lockstep::migrate(double slack) {
  const std::vector<Leaver> leavers = system_.migration.find_leavers(
      system_.stream, system_.halo.home().subdomain, slack, forces_.ranges(), system_.halt.data());
  fetch_status(system_);
  review_status(system_, std::nullopt, host_.warn);
  host_.migrate(leavers);
  settled_ = slack == 0;
}

bool Lockstep::rebuild(bool counted, Rebuild wanted) {
  const NeighborRules& rules = schedule_.rules();
  if (counted) stages_.ask_for_host(rules.on_host || wanted == Rebuild::on_host);
  stages_.publish();
  system_.stream.synchronize();
  const bool to_host = review_status(system_, std::nullopt, host_.warn) == HaltCause::host_rebuild;
  if (!rules.on_host) {
    // On the CPU's schedule, atoms are wrapped as the CPU wraps them.
    const bool exact = to_host || wanted != Rebuild::as_scheduled || !rules.check || rules.as_cpu;
    system_.timer.time(system_.stream, "migrate", [&] {
      migrate(exact ? 0 : tuning::migration_slack_in_skins * forces_.ranges().skin);
    });
  }
  if (to_host) host_.rebuild(last_step_);
  team_.rebuild(std::nullopt, host_.warn);
  schedule_.note_step(0, 0);
  overdue_ = overdue_ && !counted && !to_host;
  return to_host;
}

bool Lockstep::settle() {
  if (settled_ || schedule_.rules().on_host) return false;
  migrate(0);
  forces_.mark_outdated();
  return true;
}

// The device has the interior to work on while the host carries the positions.
void Lockstep::start_forces(Request request, bool check_displacement) {
  stages_.reserve_atom_sums(request);
  team_.begin(check_displacement);
  if (!overlaps_) return;
  system_.stream.record(fork_);
  mesh_stream_.wait(fork_);
  stages_.compute(mesh_stream_, Track::mesh, request, Part::interior);
  stages_.compute(system_.stream, Track::main, request, Part::interior);
}

void Lockstep::finish_forces(Request request) {
  Stream& main = system_.stream;
  Halo& halo = system_.halo;
  if (!overlaps_) {
    team_.receive_ghosts(main);
    for (const Track track : {Track::main, Track::mesh, Track::bonded})
      stages_.compute(main, track, request);
    return team_.return_forces(main);
  }
  halo_stream_.wait(fork_);
  team_.receive_ghosts(halo_stream_);
  stages_.compute(halo_stream_, Track::bonded, request, Part::rest);
  stages_.compute(halo_stream_, Track::main, request, Part::rest);
  halo.post_forces(halo_stream_);
  stages_.compute(mesh_stream_, Track::mesh, request, Part::rest);
  system_.timer.time(halo_stream_, "halo forces", [&] { halo.receive_forces(halo_stream_); });
  for (Stream* side : {&mesh_stream_, &halo_stream_}) {
    side->record(join_);
    main.wait(join_);
  }
}

void Lockstep::wait() {
  stages_.close_last_step();
  if (!std::exchange(reported_, true)) stages_.publish();
  system_.stream.synchronize();
  review_status(system_, std::nullopt, host_.warn);
}

}  // namespace tessera
