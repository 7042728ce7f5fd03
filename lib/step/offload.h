#pragma once

#include <vector>

#include "step/force_set.h"

namespace tessera {

// One force evaluation for atoms that live on the host: begin(), any number of add(), finish().
// The host is free until it calls finish().
class Offload {
 public:
  Offload(System& system, ForceSet& forces)
      : system_(system), forces_(forces), halt_(system.device, 1) {}

  // The positions are in the store's staging area.
  void begin(const Box& box, const Ranges& ranges, bool rebuild);
  void add(ForceTerm& term, Request request);
  // Waits, with any rebuilds that turn out to be needed. The forces are then in the staging area,
  // and the sums in the force set.
  void finish();

 private:
  struct Job {
    ForceTerm* term;
    Request request;
  };

  void start(bool rebuild);

  System& system_;
  ForceSet& forces_;
  Ranges ranges_;
  std::vector<Job> jobs_;
  PinnedBuffer<Halt> halt_;
};

}  // namespace tessera
