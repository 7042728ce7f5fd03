#pragma once

#include <vector>

#include "step/force_set.h"
#include "step/status.h"

namespace tessera {

// One force evaluation for atoms that live on the host: begin(), any number of add(), finish().
// The host is free until it calls finish().
class Offload {
 public:
  Offload(System& system, ForceSet& forces) : system_(system), forces_(forces) {}

  // The store has the positions.
  void begin(bool check_displacement);
  void add(ForceTerm& term, Request request);
  // Waits, with any rebuilds that turn out to be needed. The forces are then in the store's staging
  // area, and the sums in the force set.
  void finish(std::int64_t step, const Warn& warn);

 private:
  struct Job {
    ForceTerm* term;
    Request request;
  };

  void start();

  System& system_;
  ForceSet& forces_;
  bool check_displacement_ = true;
  std::vector<Job> jobs_;
};

}  // namespace tessera
