#pragma once

#include <cstdint>

namespace tessera {

// Something that the CPU would print a warning about.
struct KernelWarning {
  enum class Kind : int { long_fene_bond, unsolvable_constraint, missing_partner };
  Kind kind;
  int atom_id;
  int other_id;
  std::int64_t step;
  double value;
};

// The device's step number, and the warnings that kernels have posted since the host last looked.
struct StepLog {
  static constexpr int capacity = 16;

  std::int64_t step;  // the one in progress
  int warning_count;  // counts those that did not fit as well
  KernelWarning warnings[capacity];
};

}  // namespace tessera
