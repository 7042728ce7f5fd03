#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lib/atoms/system.h"

namespace tessera {

// A few numbers for each owned atom, in host order, that LAMMPS keeps and a step only reads. They
// follow the atoms from rank to rank.
class CarriedValues {
 public:
  // Fills in the values of one atom, given its host index.
  using Reader = std::function<void(int host, double* values)>;

  CarriedValues(System& system, const std::string& name, int width);

  // Reads all atoms. Blocks.
  void load(const Reader& read);
  // Reads only the atoms that are new in the store, and returns whether the store has changed.
  // Blocks if it has.
  bool follow(const Reader& read);

  const double* data() const { return values_.data(); }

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
