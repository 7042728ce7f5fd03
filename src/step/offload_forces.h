#pragma once

#include <vector>

#include "step/atom_link.h"
#include "step/offload.h"
#include "step/precision_choice.h"
#include "step/style_set.h"

namespace tessera {

// Evaluates force styles on the device for atoms that live in LAMMPS's arrays.
class OffloadForces {
 public:
  OffloadForces(LAMMPS_NS::LAMMPS* lmp, System& system, ForceSet& forces,
                PrecisionChoice& precision, AtomLink& link, StyleSet& styles)
      : lmp_(lmp),
        system_(system),
        forces_(forces),
        precision_(precision),
        link_(link),
        styles_(styles),
        offload_(system, forces) {}

  // The results are in LAMMPS's arrays on return, unless this is called inside defer().
  void evaluate(ForceStyle& style, Request request);

  // What `compute` evaluates shares one upload, and runs beside the host until collect().
  template <class Compute>
  void defer(Compute&& compute) {
    deferring_ = true;
    compute();
    deferring_ = false;
  }
  bool is_deferring() const { return deferring_; }
  bool has_deferred() const { return !jobs_.empty(); }
  void start_download();
  void collect(HostForces host_forces = HostForces::partial_sums);

  std::int64_t evaluations() const { return evaluations_; }

 private:
  struct Job {
    ForceStyle* style;
    Request request;
  };

  bool needs_velocities(const ForceStyle& first) const;
  void upload(bool with_velocities);
  template <class Function>
  void guarded(Function function);

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  ForceSet& forces_;
  PrecisionChoice& precision_;
  AtomLink& link_;
  StyleSet& styles_;
  Offload offload_;
  std::vector<Job> jobs_;
  bool deferring_ = false;
  std::int64_t evaluations_ = 0;
};

}  // namespace tessera
