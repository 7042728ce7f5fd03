#include "lib/step/offload.h"

#include "lib/atoms/particle_fields.h"
#include "lib/step/step_kernels.h"

namespace tessera {

void Offload::begin(DistanceCheck check, int pieces, ForcePipeline::Host host) {
  jobs_.clear();
  work_.check = check;
  pieces_ = pieces;
  pipeline_.set_host(std::move(host));
  pipeline_.clear_tallies(all_sums);
  start();
}

void Offload::start() {
  work_.rebuild = pipeline_.outdated();
  work_.lists_built = work_.rebuild && system_.ranks.several();
  if (work_.lists_built) pipeline_.build_lists();
  pipeline_.begin(work_);
}

void Offload::add(ForceTerm& term, Request request) {
  enqueue(jobs_.emplace_back(Job{&term, request}));
}

void Offload::enqueue(const Job& job) {
  downloading_ = false;
  forces_.reserve_atom_sums(*job.term, job.request);
  forces_.compute(system_.stream, *job.term, job.request);
}

void Offload::start_download() {
  if (!system_.halo.force_route().empty()) return;
  system_.timer.time(system_.stream, "download", [&] { download_results(); });
  downloading_ = true;
}

void Offload::download_results() {
  Stream& stream = system_.stream;
  AtomStore& atoms = system_.atoms;
  std::vector<Copy> reports = forces_.reports();
  for (const Copy& copy : status_reports(system_)) reports.push_back(copy);
  check_float_range(stream, system_);
  atoms.put_in_host_order(stream, field::force);
  system_.host_copier.copy(stream, reports);
  atoms.pack(stream, evaluated_particle_fields, {atoms.count()},
             atoms.records(evaluated_particle_fields, atoms.count()).words);

  const Pieces pieces{atoms.count(), pieces_};
  while (static_cast<int>(arrivals_.size()) < pieces.count) arrivals_.emplace_back(system_.device);
  for (int piece = 0; piece < pieces.count; ++piece) {
    atoms.copy_to_staging(stream, field::force, pieces.begin(piece), pieces.end(piece));
    stream.record(arrivals_[piece]);
  }
}

void Offload::await_forces(int piece) const {
  if (piece > 0) arrivals_[piece].synchronize();
}

void Offload::finish() {
  while (true) {
    pipeline_.end();
    if (!std::exchange(downloading_, false))
      system_.timer.time(system_.stream, "download", [&] { download_results(); });
    arrivals_.front().synchronize();
    if (pipeline_.review() == InterruptCause::none) return;
    forces_.mark_outdated();
    start();
    for (const Job& job : jobs_) enqueue(job);
  }
}

}  // namespace tessera
