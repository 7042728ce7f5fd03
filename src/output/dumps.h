#pragma once

#include <vector>

#include "src/core/atoms/atom_owner.h"

namespace tessera {

// Lets ResidentRun write dumps while the device computes. On one rank it holds a dump that reads
// LAMMPS's arrays back until the next steps are queued. On any number, it lets text dumps format
// and write their rows beside the run, and sees those to their end.
class LateDumps {
 public:
  explicit LateDumps(LAMMPS_NS::LAMMPS* lmp) : lmp_(lmp) {}

  // Takes the dumps that are due off LAMMPS's schedule, except those with rows from the device.
  // They must read only what the handle holds.
  void postpone(const AtomOwner::Handle& atoms);
  bool waiting() const { return !dumps_.empty(); }
  const std::vector<int>& dumps() const { return dumps_; }
  LAMMPS_NS::bigint step() const { return step_; }
  void write();

  // Call before LAMMPS writes the output of a step, and on every step, respectively.
  void before_output();
  void advance();
  // Returns once all that has been written is in the files, and LAMMPS may use its dumps again.
  // All ranks call it.
  void finish();
  // After an error of this rank's alone.
  void finish_alone();

 private:
  bool is_due(int index) const;

  LAMMPS_NS::LAMMPS* lmp_;
  LAMMPS_NS::bigint step_ = 0;
  std::vector<int> dumps_;
  AtomOwner::Handle atoms_;
  bool text_travels_ = false;  // between ranks
};

}  // namespace tessera
