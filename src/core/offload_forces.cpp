#include "src/core/offload_forces.h"

#include "neighbor.h"
#include "src/core/breaking_bonds.h"
#include "src/core/errors.h"
#include "update.h"

namespace tessera {
namespace {

// Timing the stages of every step would cost a long run several percent.
bool is_timed(const LAMMPS_NS::LAMMPS& lmp) {
  constexpr int first_steps = 50;
  constexpr int steps_per_sample = 13;
  const LAMMPS_NS::bigint done = lmp.update->ntimestep - lmp.update->firststep;
  return done < first_steps || done % steps_per_sample == 0 || lmp.neighbor->ago == 0;
}

}  // namespace

void OffloadForces::guarded(const std::function<void()>& function) {
  try {
    with_lammps_errors(lmp_, function);
  } catch (...) {
    jobs_.clear();
    deferring_ = leaving_to_step_ = false;
    atoms_.start_over();
    throw;
  }
}

void OffloadForces::evaluate(ForceStyle& style, Request request) {
  if (leaving_to_step_) return;
  ++evaluations_;
  guarded([&] {
    if (jobs_.empty()) upload(style);
    style.before_evaluation();
    offload_.add(style.term(), request);
  });
  jobs_.push_back({&style, request});
  if (!deferring_) collect();
}

void OffloadForces::upload(const ForceStyle& first) {
  system_.device.activate();
  system_.timer.set_measuring(is_timed(*lmp_));
  precision_.apply();
  styles_.update_terms();
  FieldSet fields{field::position};
  std::vector<ForceTerm*> terms;
  for (ForceStyle* style : styles_.all()) {
    terms.push_back(&style->term());
    // Any style may follow one that is deferred.
    if ((deferring_ || style == &first) && style->term().needs_velocities())
      fields = {field::position, field::velocity};
  }
  atoms_.send(fields);
  styles_.update_topologies();
  forces_.configure(terms, {}, styles_.ranges());
  const bool checks = lmp_->neighbor->dist_check != 0 && lmp_->neighbor->build_once == 0;
  const auto use_double = [this](std::int64_t step) {
    precision_.use_double(step);
    styles_.update_terms();
  };
  offload_.begin(checks ? DistanceCheck::half_skin : DistanceCheck::none,
                 threads_.share(system_.atoms.count()).count,
                 {lammps_warnings(lmp_), use_double, lmp_->update->ntimestep});
}

void OffloadForces::start_download() {
  if (!jobs_.empty()) guarded([&] { offload_.start_download(); });
}

void OffloadForces::collect(HostForces host_forces) {
  if (jobs_.empty()) return;
  guarded([&] {
    offload_.finish();
    atoms_.take_forces(offload_, host_forces);
    fetch_broken_bonds(*lmp_);
    for (const auto& [style, request] : jobs_) deliver_tallies(forces_, *style, request);
  });
  jobs_.clear();
  system_.timer.set_measuring(true);
}

}  // namespace tessera
