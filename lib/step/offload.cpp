#include "step/offload.h"

namespace tessera {

void Offload::begin(const Box& box, const Ranges& ranges, bool rebuild) {
  jobs_.clear();
  ranges_ = ranges;
  system_.timer.time(system_.stream, "upload",
                     [&] { system_.atoms.upload_positions(system_.stream, box); });
  start(rebuild);
}

void Offload::start(bool rebuild) {
  if (rebuild) {
    forces_.reserve(ranges_);
    forces_.rebuild(system_.stream);
  }
  forces_.begin(system_.stream, true);
}

void Offload::add(ForceTerm& term, Request request) {
  jobs_.push_back({&term, request});
  if (request.per_atom()) forces_.reserve_atom_sums(term);
  forces_.compute(system_.stream, term, request);
}

void Offload::finish() {
  Stream& stream = system_.stream;
  while (true) {
    system_.timer.time(stream, "download", [&] {
      system_.atoms.download_forces(stream);
      forces_.download_sums(stream);
      halt_.copy_from(stream, system_.halt.data(), 1);
    });
    stream.synchronize();
    if (halt_[0].cause == 0) return;
    forces_.acknowledge(halt_[0]);
    start(true);
    for (const Job& job : jobs_) forces_.compute(stream, *job.term, job.request);
  }
}

}  // namespace tessera
