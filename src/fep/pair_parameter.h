#pragma once

#include <string>

#include "lammps.h"

namespace tessera {

class PairBridge;

// What a fix or a compute has got from a pair style's extract(), in order to change it.
struct PairParameter {
  std::string name;
  const void* values;

  // The /gpu style or sub-style that it belongs to, or null.
  PairBridge* owner(const LAMMPS_NS::LAMMPS& lmp) const;
  // Whether the lists of a resident run may be too short for a new value.
  bool moves_cutoff() const { return name == "delta" || name == "cut_coul"; }
};

}  // namespace tessera
