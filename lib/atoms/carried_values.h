#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lib/atoms/system.h"

namespace tessera {

// A device copy of a few doubles for each owned atom, in host order, that LAMMPS keeps. A fix or
// force term owns one, and calls follow() to keep up with migration. If a step changes the values,
// their owner must give them back to LAMMPS before that moves the atoms.
class CarriedValues {
 public:
  // Fills in the values of one atom, given its host index.
  using Reader = std::function<void(int host, double* values)>;

  CarriedValues(System& system, const std::string& name, int width);

  // Reads all atoms. Blocks.
  void load(const Reader& read);
  // Catches up with the store, and returns whether its atoms had changed; only then does it block.
  // After a single migration it reads just the arrivals.
  bool follow(const Reader& read);

  double* data() const { return values_.data(); }

 private:
  void read_from(int first, const Reader& read);

  System& system_;
  int width_;
  int count_ = 0;
  int store_loads_ = -1;
  int migrations_ = -1;
  Buffer<double> values_, spare_;
};

}  // namespace tessera
