#pragma once

#include <memory>
#include <vector>

#include "lib/ace/model.h"
#include "lib/pair/potential.h"

namespace tessera {

// How a model applies to LAMMPS's atoms.
struct AceTypes {
  std::vector<int> elements;  // of each type, or -1
  std::vector<double> scales;
  int listed_group;  // the bit of the atoms that have an energy
};

// Keeps a model's tables and scratch on the device, in one precision. They outlive its kernels,
// which are made anew whenever fix adapt changes a scale.
class AceOnDevice {
 public:
  virtual ~AceOnDevice() = default;

  static std::shared_ptr<AceOnDevice> make(System& system, const AceModel& model);
  virtual std::unique_ptr<PairKernels> make_kernels(const AceTypes& types) = 0;
};

}  // namespace tessera
