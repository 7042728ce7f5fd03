#include "step/offload.h"

#include "step/pieces.h"
#include "step/step_checks.h"

namespace tessera {

void Offload::begin(bool check_displacement, std::int64_t step, Warn warn) {
  jobs_.clear();
  check_displacement_ = check_displacement;
  step_ = step;
  warn_ = std::move(warn);
  start();
}

void Offload::start() {
  Stream& stream = system_.stream;
  forces_.clear_accounts(stream);
  if (system_.ranks.several()) return start_together();
  if (forces_.outdated()) {
    forces_.reserve();
    forces_.rebuild(stream);
  }
  forces_.refresh(stream, check_displacement_);
}

// A rank that has halted sends nothing of use, so the ranks agree on the lists before any term
// runs.
void Offload::start_together() {
  bool rebuilds = team_.outdated();
  if (!rebuilds) {
    team_.begin(check_displacement_);
    rebuilds = team_.agree().halted;
    if (rebuilds) {
      fetch_status(system_);
      review_status(system_, step_, warn_);
    }
  }
  if (rebuilds) {
    team_.rebuild(step_, warn_);
    team_.begin(false);
  }
  team_.receive_ghosts(system_.stream);
}

void Offload::add(ForceTerm& term, Request request) {
  jobs_.push_back({&term, request});
  downloading_ = false;
  forces_.reserve_atom_sums(term, request);
  forces_.compute(system_.stream, term, request);
}

void Offload::start_download() {
  if (system_.ranks.several() && !system_.halo.force_route().shares().empty()) return;
  system_.timer.time(system_.stream, "download", [&] { download_results(); });
  downloading_ = true;
}

void Offload::download_results() {
  Stream& stream = system_.stream;
  AtomStore& atoms = system_.atoms;
  std::vector<Copy> reports = forces_.reports();
  for (const Copy& copy : status_reports(system_)) reports.push_back(copy);
  check_float_range(stream, system_);
  atoms.put_in_host_order(stream, AtomStore::Field::force);
  system_.publisher.publish(stream, reports);
  if (atoms.has_rotors()) atoms.download_rotors(stream);

  const Pieces pieces(atoms.count());
  while (static_cast<int>(arrivals_.size()) < pieces.count) arrivals_.emplace_back(system_.device);
  for (int piece = 0; piece < pieces.count; ++piece) {
    atoms.copy_to_staging(stream, AtomStore::Field::force, pieces.begin(piece), pieces.end(piece));
    stream.record(arrivals_[piece]);
  }
}

void Offload::await_forces(int piece) const {
  if (piece > 0) arrivals_[piece].synchronize();
}

void Offload::finish(const std::function<void()>& use_double) {
  Stream& stream = system_.stream;
  while (true) {
    if (system_.ranks.several()) team_.return_forces(stream);
    if (!std::exchange(downloading_, false)) {
      system_.timer.time(stream, "download", [&] { download_results(); });
    }
    arrivals_.front().synchronize();
    const HaltCause cause = review_status(system_, step_, warn_);
    if (cause == HaltCause::none) return;
    if (cause == HaltCause::float_overflow) use_double();
    forces_.mark_outdated();
    start();
    for (const Job& job : jobs_) forces_.compute(stream, *job.term, job.request);
  }
}

}  // namespace tessera
