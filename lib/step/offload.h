#pragma once

#include <deque>
#include <vector>

#include "step/team_forces.h"

namespace tessera {

// One force evaluation for atoms that live on the host: begin(), any number of add(), finish().
// The host is free until it calls finish().
class Offload {
 public:
  Offload(System& system, ForceSet& forces)
      : system_(system), forces_(forces), team_(system, forces) {}

  // The store has the positions.
  void begin(bool check_displacement, std::int64_t step, Warn warn);
  void add(ForceTerm& term, Request request);
  // Lets the results travel while the host does other work, if no other rank has a share in them.
  void start_download();
  // Waits, with any rebuilds that turn out to be needed. The sums are then in the force set, and
  // the torques and the first of the Pieces of the forces in the store's staging areas. If
  // the forces overflow a float, it calls `use_double` and evaluates again.
  void finish(const std::function<void()>& use_double);
  // The host adds one piece while the next is copied.
  void await_forces(int piece) const;

 private:
  struct Job {
    ForceTerm* term;
    Request request;
  };

  void start();
  void start_together();
  void download_results();

  System& system_;
  ForceSet& forces_;
  TeamForces team_;
  bool check_displacement_ = true;
  bool downloading_ = false;
  std::int64_t step_ = 0;
  Warn warn_;
  std::vector<Job> jobs_;
  std::deque<Event> arrivals_;  // of each piece
};

}  // namespace tessera
