#pragma once

#include <map>
#include <memory>
#include <vector>

#include "integrate/step_action.h"
#include "observe/kinetic_sum.h"
#include "step/force_set.h"

namespace tessera {

// What one resident step does.
struct StepPlan {
  Request request;
  bool report = false;   // the host will look at this step
  bool resumes = false;  // after a halt: the atoms have moved already
  bool rebuild = false;
  bool ask_host = false;  // before rebuilding, halt if LAMMPS must see the atoms
  bool check_displacement = false;
};

// Queues resident steps, as graphs once a kind of step has come up a few times.
class StepLauncher {
 public:
  StepLauncher(System& system, ForceSet& forces);

  void configure(std::vector<ForceTerm*> forces, std::vector<StepAction*> actions,
                 bool rebuilds_on_host);
  // After anything that a kernel takes by value has changed.
  void forget_graphs() { kinds_.clear(); }

  // Times the next step and the next rebuild, so that even a short run has a report.
  void restart_sampling() { steps_ = rebuilds_ = 0; }
  void launch(const StepPlan& plan);
  // Sends the host everything small: status, box, tallies and the fixes' state.
  void publish();

  // From now on each report has this group's sum of m v v.
  KineticSum& kinetic_sum(int group);
  bool has_kinetic_sum(int group) const { return kinetic_sums_.count(group) != 0; }

 private:
  struct Kind {
    int uses = 0;
    std::unique_ptr<Graph> graph;
    StageTimer::Counts stages;
  };

  void enqueue(const StepPlan& plan);
  void enqueue_forces(Request request);
  bool samples_time(const StepPlan& plan);

  System& system_;
  ForceSet& forces_;
  std::vector<ForceTerm*> force_terms_;
  std::vector<StepAction*> actions_;
  bool rebuilds_on_host_ = false;
  std::map<int, KineticSum> kinetic_sums_;
  Stream mesh_stream_, bonded_stream_;
  Event fork_, join_;
  std::map<unsigned, Kind> kinds_;
  std::uint64_t generation_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t rebuilds_ = 0;
};

}  // namespace tessera
