#pragma once

#include <functional>
#include <vector>

#include "lib/step/step_stages.h"

namespace tessera {

// What the host wants of a step's lists, whatever their schedule says.
enum class Rebuild {
  as_scheduled,
  to_settle,  // every atom must end the step in its owner's subdomain
  counted,    // a rebuild that LAMMPS counts as one of its own
  on_host,    // the same, with LAMMPS reneighboring too
};

// Runs the steps of a resident run, with the atoms on the device. It decides which steps rebuild,
// and calls the host back for what only LAMMPS can do. One rank has a QueuedStepper, and several
// have a SynchronizedStepper.
class Stepper {
 public:
  struct Setup {
    std::vector<ForceTerm*> forces;
    std::vector<StepAction*> actions;
    Ranges ranges;
    NeighborRules rules;
    FaceRules faces = {};
  };

  struct Host {
    ForcePipeline::Host forces;
    // Called between a step's move and its forces, with all reports current. It takes the atoms,
    // rearranges them, reloads the store, and calls configure().
    std::function<void(std::int64_t step)> rebuild;
    // Called on all of several ranks, with the box reported. It carries these atoms to their new
    // owners, and brings the store and the topologies up to date.
    std::function<void(const Leavers&)> migrate;
    // Called like `rebuild`, if atoms are beyond a fixed face. It does the same for find_leavers(),
    // but drops those atoms, and calls configure().
    std::function<void(std::int64_t step)> drop_atoms = {};
    // If set, it is called before a step is launched, or launched again. It gives the terms their
    // settings for that step, and returns whether any has changed.
    std::function<bool(std::int64_t step)> retune = {};
  };

  static std::unique_ptr<Stepper> make(ForcePipeline& pipeline);
  explicit Stepper(ForcePipeline& pipeline)
      : system_(pipeline.system()),
        forces_(pipeline.forces()),
        pipeline_(pipeline),
        stages_(pipeline) {}
  virtual ~Stepper() = default;
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  virtual void configure(const Setup& setup);
  // `age` counts the steps since the last rebuild. It may sort the atoms, so their forces must be
  // uploaded afterwards. Blocks.
  virtual void start(std::int64_t step, int age, Host host);
  RebuildSchedule& schedule() { return schedule_; }

  // After wait(): gives the next step this number, which may be that of the last.
  void set_next_step(std::int64_t step);
  // Queues the next step, and makes its calls to the host. If it reports, wait() must follow.
  virtual void step(Request request, Reports reports, Rebuild wanted, HostCalls calls) = 0;
  // These two are for those calls. The first, before the forces, sends the step's rebuild through
  // the host. The second follows a new load of the store, and blocks.
  void ask_for_host_rebuild() { stages_.ask_for_host(); }
  virtual void rebuild_now(Request request);
  // For a call at post_integrate that has changed atoms or bonds. On one rank the step then makes
  // a counted rebuild, whatever was planned; on several it must have been planned.
  virtual void follow_edit() { stages_.follow_edit(); }
  bool in_host_call() const { return stages_.in_host_call(); }
  // The last step with calls to the host that has rebuilt the lists, counted or not.
  std::int64_t last_rebuild() const { return stages_.last_rebuild(); }
  // The atoms beyond an open face and, on several ranks, all that are more than `slack` outside the
  // subdomain. Blocks.
  Leavers find_leavers(double slack = 0);
  // Whether the rebuild in progress has found atoms beyond a fixed face.
  bool loses_atoms() const { return loses_atoms_; }
  // Returns once every queued step is done and the reports are current.
  virtual void wait() = 0;
  // Steps only gather until release() queues them. That call may come from another thread: it
  // calls none of the host's functions but `retune`, and stops where it would need them.
  virtual void hold() {}
  virtual void release() {}
  // After wait(): hands the atoms outside the subdomain to their owners. Only start() may follow.
  virtual void settle() {}

  // Of all ranks, at the last step waited for, or at a call inside one. Those and the first call
  // for a group block; later reports include it.
  Tensor<double> kinetic_sum(KineticGroups groups);

  int age() const { return age_; }
  // These two count from start().
  int rebuilds() const { return rebuilds_; }
  int dangerous_rebuilds() const { return dangerous_rebuilds_; }
  // After an error: waits for the steps that the device has been given, gets their reports, and
  // returns the number of the last that it has begun. Only start() may follow.
  std::int64_t abandon();

 protected:
  // Once the atoms' extent is reported: shrink-wraps the box, unless LAMMPS must do the rebuild.
  // Returns whether it has.
  bool fit_faces();

  System& system_;
  ForceSet& forces_;
  ForcePipeline& pipeline_;
  StepStages stages_;
  RebuildSchedule schedule_;
  Host host_;
  std::int64_t last_step_ = 0;
  int age_ = 0;
  int rebuilds_ = 0;
  int dangerous_rebuilds_ = 0;
  bool loses_atoms_ = false;
  bool reported_ = false;  // whether the last thing queued was a report
};

}  // namespace tessera
