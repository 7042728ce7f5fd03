#include "step/offload.h"

namespace tessera {

void Offload::begin(bool check_displacement) {
  jobs_.clear();
  check_displacement_ = check_displacement;
  start();
}

void Offload::start() {
  Stream& stream = system_.stream;
  if (forces_.outdated()) {
    forces_.reserve();
    forces_.rebuild(stream);
  }
  stream.zero(forces_.accounts(), forces_.account_count() * sizeof(Account));
  forces_.refresh(stream, check_displacement_);
}

void Offload::add(ForceTerm& term, Request request) {
  jobs_.push_back({&term, request});
  forces_.reserve_atom_sums(term, request);
  forces_.compute(system_.stream, term, request);
}

void Offload::finish(std::int64_t step, const Warn& warn) {
  Stream& stream = system_.stream;
  std::vector<Copy> reports = forces_.reports();
  for (const Copy& copy : status_reports(system_)) reports.push_back(copy);
  while (true) {
    system_.timer.time(stream, "download", [&] {
      system_.atoms.download(stream, AtomStore::Field::force);
      system_.publisher.publish(stream, reports);
    });
    stream.synchronize();
    if (review_status(system_, step, warn) == HaltCause::none) return;
    forces_.mark_outdated();
    start();
    for (const Job& job : jobs_) forces_.compute(stream, *job.term, job.request);
  }
}

}  // namespace tessera
