#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/core/formula/tree.h"
#include "src/core/group_functions.h"
#include "src/lammps/inputs.h"

namespace tessera {

// Some variables that are evaluated together, split between the device and the host. The k-th, if
// it is atom-style, becomes output k of a program. The host evaluates the equal-style ones, and the
// program's inputs: the largest parts of its formulas that are the same for all atoms.
class CompiledVariables {
 public:
  // A null name is left out. If `if_negative` is not empty, it is the error for an atom-style
  // result below zero. Nothing if a variable has no device form.
  static std::optional<CompiledVariables> compile(const LAMMPS_NS::LAMMPS& lmp,
                                                  const std::vector<const char*>& names,
                                                  const std::string& if_negative = {});

  bool has_program() const { return !program_.instructions.empty(); }
  // With its regions as they are in the run under way.
  FormulaProgram program() const;
  // What the program's values stand for.
  const AtomQuantities& quantities() const { return quantities_; }
  bool needs_tallies() const;
  // Whether it reads those, or an analysis. Neither can be had inside a step.
  bool waits_for_step() const;
  bool reads_positions() const;

  // Of the host's part.
  bool follow_from_clock(const LAMMPS_NS::LAMMPS& lmp) const;
  Inputs read_by_host() const;

  // Has LAMMPS evaluate the host's part, in the order in which the CPU draws random numbers.
  void evaluate(const LAMMPS_NS::LAMMPS& lmp);
  const std::vector<double>& inputs() const { return inputs_; }
  // Nothing unless the k-th variable is equal-style.
  std::optional<double> value(std::size_t k) const { return values_[k]; }

 private:
  // An equal-style variable, or else the text of an input.
  struct HostPart {
    int variable;
    std::string text;
    std::size_t place;  // in values_ or inputs_
    bool constant;
  };
  class Lowering;

  FormulaProgram program_;
  AtomQuantities quantities_;
  std::vector<const LAMMPS_NS::Region*> regions_;
  std::vector<HostPart> host_parts_;
  std::vector<GroupFormula> texts_;  // of the host's parts
  std::vector<double> inputs_;
  std::vector<std::optional<double>> values_;
  bool evaluated_ = false;
};

}  // namespace tessera
