#pragma once

#include "lib/formula/atom_formulas.h"
#include "src/core/atoms/access.h"
#include "src/core/formula/compiled_variables.h"

namespace tessera {

// The variables among the arguments of a device fix, equal-style or atom-style, for one run. If the
// host's part follows from the clock, the fix calls evaluate() in begin_step(), and the run never
// waits. Otherwise it returns access() from access_at(), and calls evaluate_at_hook() in run_at().
class FixVariables {
 public:
  // LAMMPS keeps a null name for an argument that is a number.
  using Names = std::vector<const char*>;
  enum class Styles { equal, equal_or_atom };

  // Names the first variable that has no device form; empty if all have one.
  static std::string obstacle(const LAMMPS_NS::LAMMPS& lmp, const Names& names, Styles styles);
  // Whether any reads where the atoms are.
  static bool see_wrapping(const LAMMPS_NS::LAMMPS& lmp, const Names& names);

  FixVariables() = default;
  // For variables without an obstacle. `if_negative` is as for CompiledVariables.
  FixVariables(LAMMPS_NS::LAMMPS* lmp, const Names& names, const std::string& if_negative = {});
  // If any may be atom-style: the k-th is then output k of `formulas`, which belongs to the fix's
  // action. Blocks.
  void load_into(AtomFormulas& formulas, int group);

  bool follow_from_clock() const { return !access_.globals; }
  // Empty if they follow from the clock.
  const Access& access() const { return access_; }

  // For LAMMPS's present step.
  void evaluate();
  // The same, with computes invoked anew, and told that they are next needed after `interval`.
  void evaluate_at_hook(int interval = 1);
  // Nothing unless the k-th is an equal-style variable that has been evaluated.
  std::optional<double> value(std::size_t k) const { return compiled_.value(k); }

 private:
  LAMMPS_NS::LAMMPS* lmp_ = nullptr;
  CompiledVariables compiled_;
  Access access_;
  AtomFormulas* formulas_ = nullptr;
};

}  // namespace tessera
