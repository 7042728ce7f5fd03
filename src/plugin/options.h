#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lammps.h"
#include "runtime/precision.h"

namespace tessera {

// The arguments of `package gpu`.
struct Options {
  enum class Step { automatic, resident, offload };

  int gpus = 0;  // 0 for all that there are
  int first_gpu = 0;
  Precision precision = Precision::mixed;
  Step step = Step::automatic;
  bool host_lists = false;
  int lanes = 0;  // of a per-atom list; 0 to choose
  std::optional<bool> gpu_aware;
  std::optional<bool> newton;
  std::optional<bool> pair_only;
  std::vector<std::string> without_effect;
  std::vector<std::string> notes;

  static Options parse(LAMMPS_NS::LAMMPS* lmp, const std::vector<std::string>& words);
};

}  // namespace tessera
