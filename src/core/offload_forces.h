#pragma once

#include <vector>

#include "lib/step/offload.h"
#include "src/core/atoms/atom_owner.h"
#include "src/core/precision_choice.h"
#include "src/core/style_set.h"

namespace tessera {

// Evaluates force styles on the device for atoms that live in LAMMPS's arrays. A style's compute()
// comes here in an offloaded step, and in everything that is not a step: set-up, minimizations,
// Monte Carlo trials.
class OffloadForces {
 public:
  OffloadForces(LAMMPS_NS::LAMMPS* lmp, ForcePipeline& pipeline, const HostThreads& threads,
                PrecisionChoice& precision, AtomOwner& atoms, StyleSet& styles)
      : lmp_(lmp),
        system_(pipeline.system()),
        forces_(pipeline.forces()),
        threads_(threads),
        precision_(precision),
        atoms_(atoms),
        styles_(styles),
        offload_(pipeline) {}

  // The results are in LAMMPS's arrays on return, unless this is called inside defer().
  void evaluate(ForceStyle& style, Request request);

  // What `compute` evaluates shares one upload, and runs beside the host until collect().
  template <class Compute>
  void defer(Compute&& compute) {
    deferring_ = true;
    compute();
    deferring_ = false;
  }
  // What `compute` evaluates only clears its tallies, since a resident step has those terms.
  template <class Compute>
  void leave_to_step(Compute&& compute) {
    leaving_to_step_ = true;
    guarded([&] { defer(compute); });
    leaving_to_step_ = false;
  }
  std::int64_t evaluations() const { return evaluations_; }
  bool is_deferring() const { return deferring_; }
  bool has_deferred() const { return !jobs_.empty(); }
  void start_download();
  void collect(HostForces host_forces = HostForces::partial_sums);

  // A program that catches an ERROR may go on, so nothing of a failed evaluation may linger. All
  // that runs between defer() and collect() must be inside this.
  void guarded(const std::function<void()>& function);

 private:
  struct Job {
    ForceStyle* style;
    Request request;
  };

  void upload(const ForceStyle& first);

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  ForceSet& forces_;
  const HostThreads& threads_;
  PrecisionChoice& precision_;
  AtomOwner& atoms_;
  StyleSet& styles_;
  Offload offload_;
  std::vector<Job> jobs_;
  bool deferring_ = false;
  bool leaving_to_step_ = false;
  std::int64_t evaluations_ = 0;
};

}  // namespace tessera
