#pragma once

#include <deque>
#include <vector>

#include "lib/step/force_pipeline.h"
#include "lib/step/pieces.h"

namespace tessera {

// One force evaluation for atoms that live on the host. OffloadForces calls begin(), an add() for
// each style as LAMMPS computes it, and finish(); the host is free to work until then.
class Offload {
 public:
  explicit Offload(ForcePipeline& pipeline)
      : system_(pipeline.system()), forces_(pipeline.forces()), pipeline_(pipeline) {}

  // The store has the positions. The forces will come down in this many pieces.
  void begin(DistanceCheck check, int pieces, ForcePipeline::Host host);
  void add(ForceTerm& term, Request request);
  // Lets the results travel while the host does other work, if no other rank has a share in them.
  void start_download();
  // Waits, and repeats the evaluation if it was interrupted. The sums are then in the force set,
  // and the torques and the first piece of the forces in the store's staging areas.
  void finish();
  // The host adds one piece while the next is copied.
  void await_forces(int piece) const;

 private:
  struct Job {
    ForceTerm* term;
    Request request;
  };

  void start();
  void enqueue(const Job& job);
  void download_results();

  System& system_;
  ForceSet& forces_;
  ForcePipeline& pipeline_;
  Workload work_;
  int pieces_ = 1;
  bool downloading_ = false;
  std::vector<Job> jobs_;
  std::deque<Event> arrivals_;  // of each piece
};

}  // namespace tessera
