#pragma once

#include <future>
#include <vector>

#include "src/core/atoms/atom_owner.h"

namespace tessera {

// Lets ResidentRun write dumps while the device computes, on one rank. It holds a due dump back
// until the next steps are queued, and has another thread format the rows of a text dump.
class LateDumps {
 public:
  explicit LateDumps(LAMMPS_NS::LAMMPS* lmp) : lmp_(lmp) {}

  // Takes the dumps that are due off LAMMPS's schedule. They must read only what the handle holds.
  void postpone(const AtomOwner::Handle& atoms);
  bool waiting() const { return !dumps_.empty(); }
  const std::vector<int>& dumps() const { return dumps_; }
  LAMMPS_NS::bigint step() const { return step_; }
  void write();
  // Returns once all that has been written is in the files, and LAMMPS may use its dumps again.
  void finish();

 private:
  LAMMPS_NS::LAMMPS* lmp_;
  LAMMPS_NS::bigint step_ = 0;
  std::vector<int> dumps_;
  AtomOwner::Handle atoms_;
  std::vector<std::future<std::string>> failures_;  // of the rows; empty if all went well
};

}  // namespace tessera
