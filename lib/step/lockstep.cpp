#include "step/lockstep.h"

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
  const int age = age_ + 1;
  const bool checks = schedule_.checks_displacement(age);
  bool counted = wanted >= Rebuild::counted || schedule_.rebuild_due(age) || (overdue_ && checks);
  bool rebuilds = counted || wanted == Rebuild::to_settle;

  StageTimer& timer = system_.timer;
  timer.set_measuring(stages_.samples_time(rebuilds));
  overlaps_ = !timer.measuring() && !request.per_atom();
  settled_ = false;
  stages_.move_atoms(request);

  if (!rebuilds && !try_old_lists(request, checks)) {
    rebuilds = true;
    counted = checks;
    overdue_ = !checks;
  }
  if (rebuilds) {
    rebuild(counted, wanted == Rebuild::on_host);
    start_forces(request, false);
  }
  age_ = counted ? 0 : age;
  rebuilds_ += counted ? 1 : 0;

  finish_forces(request);
  stages_.finish(request, report);
  reported_ = report;
  timer.set_measuring(true);
}

bool Lockstep::try_old_lists(Request request, bool check_displacement) {
  start_forces(request, check_displacement);
  const TeamForces::Verdict verdict = team_.agree();
  if (!verdict.halted) {
    schedule_.note_step(age_ + 1, verdict.skin_used);
    return true;
  }
  mesh_stream_.synchronize();
  fetch_status(system_);
  review_status(system_, std::nullopt, host_.warn);
  system_.stream.zero(forces_.accounts(), forces_.account_count() * sizeof(Account));
  return false;
}

std::vector<Leaver> Lockstep::find_leavers() {
  return system_.migration.find_leavers(system_.stream, system_.halo.home().subdomain,
                                        forces_.ranges(), system_.halt.data());
}

void Lockstep::rebuild(bool counted, bool on_host) {
  const bool migrates = !schedule_.rules().on_host && !on_host;
  if (counted) stages_.ask_for_host(!migrates);
  const std::vector<Leaver> leavers = migrates ? find_leavers() : std::vector<Leaver>{};
  stages_.publish();
  system_.stream.synchronize();
  if (review_status(system_, std::nullopt, host_.warn) == HaltCause::host_rebuild) {
    host_.rebuild(last_step_);
  } else if (migrates) {
    system_.timer.time(system_.stream, "migrate", [&] { host_.migrate(leavers); });
  }
  team_.rebuild(std::nullopt, host_.warn);
  schedule_.note_step(0, 0);
  settled_ = true;
  overdue_ = overdue_ && !counted;
}

bool Lockstep::settle() {
  if (std::exchange(settled_, true) || schedule_.rules().on_host) return false;
  const std::vector<Leaver> leavers = find_leavers();
  fetch_status(system_);
  review_status(system_, std::nullopt, host_.warn);
  host_.migrate(leavers);
  forces_.mark_outdated();
  return true;
}

void Lockstep::compute(Stream& stream, Track track, Request request, Part part) {
  for (ForceTerm* term : stages_.force_terms()) {
    if (term->track() == track) forces_.compute(stream, *term, request, part);
  }
}

// The device has the interior to work on while the host carries the positions.
void Lockstep::start_forces(Request request, bool check_displacement) {
  stages_.reserve_atom_sums(request);
  team_.begin(check_displacement);
  if (!overlaps_) return;
  system_.stream.record(fork_);
  mesh_stream_.wait(fork_);
  compute(mesh_stream_, Track::mesh, request, Part::interior);
  compute(system_.stream, Track::main, request, Part::interior);
}

void Lockstep::finish_forces(Request request) {
  Stream& main = system_.stream;
  Halo& halo = system_.halo;
  if (!overlaps_) {
    team_.receive_ghosts(main);
    for (ForceTerm* term : stages_.force_terms()) forces_.compute(main, *term, request);
    system_.timer.time(main, "halo forces", [&] {
      halo.post_forces(main);
      halo.receive_forces(main);
    });
    return;
  }
  halo_stream_.wait(fork_);
  team_.receive_ghosts(halo_stream_);
  compute(halo_stream_, Track::bonded, request, Part::rest);
  compute(halo_stream_, Track::main, request, Part::rest);
  halo.post_forces(halo_stream_);
  compute(mesh_stream_, Track::mesh, request, Part::rest);
  system_.timer.time(halo_stream_, "halo forces", [&] { halo.receive_forces(halo_stream_); });
  for (Stream* side : {&mesh_stream_, &halo_stream_}) {
    side->record(join_);
    main.wait(join_);
  }
}

void Lockstep::wait() {
  if (!std::exchange(reported_, true)) stages_.publish();
  system_.stream.synchronize();
  review_status(system_, std::nullopt, host_.warn);
}

}  // namespace tessera
