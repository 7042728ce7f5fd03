#pragma once

#include <map>
#include <memory>

#include "step/step_stages.h"

namespace tessera {

// What one resident step does.
struct StepPlan {
  Request request;
  bool report = false;   // the host will look at this step
  bool resumes = false;  // after a halt: the atoms have moved already
  bool rebuild = false;
  bool ask_host = false;  // before rebuilding, halt if LAMMPS must see the atoms
  bool to_host = false;   // it must
  DistanceCheck check = DistanceCheck::none;
};

// Queues the resident steps of one rank, as graphs once a kind of step has come up a few times.
class StepLauncher {
 public:
  StepLauncher(System& system, ForceSet& forces, StepStages& stages);

  // After anything that a kernel takes by value has changed.
  void forget_graphs() { kinds_.clear(); }

  void launch(std::int64_t step, const StepPlan& plan);

 private:
  struct Kind {
    int uses = 0;
    std::unique_ptr<Graph> graph;
    StageTimer::Counts stages;
  };

  void enqueue(const StepPlan& plan);
  void on_each_track(const std::function<void(Stream&, Track)>& enqueue);

  System& system_;
  ForceSet& forces_;
  StepStages& stages_;
  Stream mesh_stream_, bonded_stream_;
  Event fork_, join_;
  std::map<std::pair<unsigned, std::vector<int>>, Kind> kinds_;
  std::uint64_t generation_ = 0;
};

}  // namespace tessera
