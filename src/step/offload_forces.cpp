#include "step/offload_forces.h"

#include "atom.h"
#include "neighbor.h"
#include "plugin/errors.h"
#include "step/host_atoms.h"
#include "update.h"

namespace tessera {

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
    if (jobs_.empty()) upload();
    style.before_evaluation();
    offload_.add(style.term(), request);
  });
  jobs_.push_back({&style, request});
  if (!deferring_) collect();
}

void OffloadForces::upload() {
  system_.device.activate();
  system_.atoms.keep_velocities(false);
  styles_.update_terms();
  link_.send_atoms();
  styles_.update_topologies();
  std::vector<ForceTerm*> terms;
  for (ForceStyle* style : styles_.all()) terms.push_back(&style->term());
  forces_.configure(terms, {}, styles_.ranges());
  offload_.begin(lmp_->neighbor->dist_check != 0 && lmp_->neighbor->build_once == 0,
                 lmp_->update->ntimestep, lammps_warnings(lmp_));
}

void OffloadForces::collect() {
  if (jobs_.empty()) return;
  guarded([&] {
    offload_.finish();
    link_.add_forces();
    for (const auto& [style, request] : jobs_) deliver_tallies(forces_, *style, request);
  });
  jobs_.clear();
}

}  // namespace tessera
