#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lib/atoms/system.h"

namespace tessera {

// A device copy of a few doubles for each owned atom, in host order, that LAMMPS keeps. A fix or
// force term owns one, and calls follow() to keep up with migration. If its kernels write the
// values, it must download them before LAMMPS reads them or moves their atoms.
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

  // Makes room for the store's atoms, for a kernel that will write all their values.
  void renew();

  // Into an array with a row for each atom: all rows, or those of a few host indices. Both block.
  void download(double* rows) const;
  void download(const std::vector<int>& hosts, double* rows);

  int width() const { return width_; }
  double* data() const { return values_.data(); }

 private:
  void read_from(int first, const Reader& read);
  void note_atoms();

  System& system_;
  int width_;
  int count_ = 0;
  int store_loads_ = -1;
  int migrations_ = -1;
  Buffer<double> values_, spare_;
  PinnedBuffer<int> picked_hosts_;
  PinnedBuffer<double> picked_values_;
};

}  // namespace tessera
