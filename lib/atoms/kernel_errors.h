#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "lib/atoms/interrupt.h"

namespace tessera {

// The texts of the errors that a fix's or a formula's kernels may raise. Its host code registers
// each, on all ranks alike, and hands the cause to the kernel.
class KernelErrors {
 public:
  // In the text, {atom} stands for the atom's ID and {step} for the step.
  InterruptCause cause_for(const std::string& text) {
    auto found = std::find(texts_.begin(), texts_.end(), text);
    if (found == texts_.end()) found = texts_.insert(found, text);
    return static_cast<InterruptCause>(first + (found - texts_.begin()));
  }
  const std::string& text_of(int cause) const { return texts_.at(cause - first); }

 private:
  static constexpr int first = static_cast<int>(InterruptCause::first_registered);
  std::vector<std::string> texts_;
};

}  // namespace tessera
