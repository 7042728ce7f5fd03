#pragma once

#include <cstdint>
#include <vector>

#include "lib/force/force_term.h"
#include "lib/force/rank_sums.h"

namespace tessera {

struct BoxMap;

// Whether the host will read a step's sums, box and fixes' state.
enum class Reports { no, yes };

// The places in a step where a fix may act, in their order and by LAMMPS's names.
enum class Hook {
  initial_integrate,
  post_integrate,
  pre_force,
  pre_reverse,
  post_force,
  final_integrate,
  end_of_step
};

// The device side of a fix. The stepper calls its functions, which are named after LAMMPS's hooks
// (compute() is post_force()); each only queues kernels, since a step may be captured as a graph.
// The fix's /gpu style owns it, and gives it its settings before the steps.
class StepAction : public ForceTerm {
 public:
  using ForceTerm::ForceTerm;

  // Announces the tallies that the next step needs.
  virtual void expect(Request /*request*/) {}
  virtual void initial_integrate(Stream& /*stream*/) {}
  virtual void post_integrate(Stream& /*stream*/) {}
  // Once every action has moved the atoms. May interrupt for a rebuild on the host, due or not.
  virtual void after_move(Stream& /*stream*/) {}
  // May interrupt for a rebuild on the host.
  virtual void before_rebuild(Stream& /*stream*/) {}
  // Faces have then moved, but no atom. `refit` maps old fractional coordinates to new ones.
  virtual void after_shrink_wrap(Stream& /*stream*/, const BoxMap* /*refit*/) {}
  // The accumulators hold this rank's tallies of the step's forces, constraints included.
  virtual void final_integrate(Stream& /*stream*/, Accumulators /*accumulators*/) {}
  virtual void end_of_step(Stream& /*stream*/) {}

  // Whether compute() is its only hook.
  virtual bool acts_only_after_forces() const { return false; }
  // Whether a run can recover from forces that are too large for a float.
  virtual bool tames_overlaps() const { return false; }
  virtual bool needs_virial() const { return false; }
  virtual bool needs_energy() const { return false; }
  // The few values to copy to the host on a step that reports.
  virtual std::vector<Copy> reports() const { return {}; }
  // Called before a step is queued, or queued again. Returns a number for the set of kernels that
  // the action will queue: steps share a graph only if that number and `reports` agree.
  virtual int prepare(std::int64_t /*step*/, Reports /*reports*/) { return 0; }

  Request answerable(Request /*request*/) const override { return {}; }
  void reserve() override {}
  void rebuild(Stream& /*stream*/) override {}
  void compute(Stream& /*stream*/, const Outputs& /*outputs*/) override {}
};

// A value that changes linearly over a span of steps.
struct Ramp {
  std::int64_t begin_step;
  std::int64_t end_step;

  TESSERA_HOST_DEVICE double between(double start, double stop, std::int64_t step) const {
    if (step == begin_step) return start;
    const double progress =
        static_cast<double>(step - begin_step) / static_cast<double>(end_step - begin_step);
    return start + progress * (stop - start);
  }
};

struct TimeStep {
  double dt;
  double force_to_velocity;  // LAMMPS's ftm2v

  TESSERA_HOST_DEVICE double half_kick() const { return 0.5 * dt * force_to_velocity; }
};

}  // namespace tessera
