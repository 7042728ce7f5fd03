#include "step/offload_forces.h"

#include <algorithm>

#include "atom.h"
#include "neighbor.h"
#include "plugin/errors.h"
#include "step/host_atoms.h"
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

// A program that catches the ERROR may go on, so nothing of a failed evaluation may linger.
template <class Function>
void OffloadForces::guarded(Function function) {
  try {
    with_lammps_errors(lmp_, function);
  } catch (...) {
    jobs_.clear();
    deferring_ = false;
    link_.atoms_rearranged();
    throw;
  }
}

void OffloadForces::evaluate(ForceStyle& style, Request request) {
  ++evaluations_;
  guarded([&] {
    if (jobs_.empty()) upload(needs_velocities(style));
    style.before_evaluation();
    offload_.add(style.term(), request);
  });
  jobs_.push_back({&style, request});
  if (!deferring_) collect();
}

// Any style may follow one that is deferred.
bool OffloadForces::needs_velocities(const ForceStyle& first) const {
  return std::any_of(styles_.all().begin(), styles_.all().end(), [&](ForceStyle* style) {
    return (deferring_ || style == &first) && style->term().needs_velocities();
  });
}

void OffloadForces::upload(bool with_velocities) {
  system_.device.activate();
  system_.timer.set_measuring(is_timed(*lmp_));
  system_.atoms.keep_velocities(with_velocities);
  precision_.apply();
  styles_.update_terms();
  link_.send_atoms();
  if (with_velocities) link_.send(AtomStore::Field::velocity);
  styles_.update_topologies();
  std::vector<ForceTerm*> terms;
  for (ForceStyle* style : styles_.all()) terms.push_back(&style->term());
  forces_.configure(terms, {}, styles_.ranges());
  offload_.begin(lmp_->neighbor->dist_check != 0 && lmp_->neighbor->build_once == 0,
                 lmp_->update->ntimestep, lammps_warnings(lmp_));
}

void OffloadForces::start_download() {
  if (!jobs_.empty()) guarded([&] { offload_.start_download(); });
}

void OffloadForces::collect(HostForces host_forces) {
  if (jobs_.empty()) return;
  guarded([&] {
    offload_.finish([&] {
      precision_.use_double(lmp_->update->ntimestep);
      styles_.update_terms();
    });
    link_.take_forces(offload_, host_forces);
    for (const auto& [style, request] : jobs_) deliver_tallies(forces_, *style, request);
  });
  jobs_.clear();
  system_.timer.set_measuring(true);
}

}  // namespace tessera
