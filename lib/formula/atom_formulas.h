#pragma once

#include <optional>

#include "lib/actions/step_values.h"
#include "lib/atoms/carried_values.h"
#include "lib/formula/program.h"

namespace tessera {

// Evaluates atom-style variables for the atoms of a group, with one kernel, and owns the results.
// Atoms outside the group get zero. The inputs are the numbers that are the same for all atoms,
// which the host works out. An action that owns one forwards reserve() to it, makes variant() part
// of what its prepare() returns, and queues evaluate() before the kernels that read outputs().
class AtomFormulas {
 public:
  explicit AtomFormulas(System& system);

  // Blocks.
  void load(const FormulaProgram& program, int group);
  // Noise depends on this, the formula's seed, the atom's ID and the step.
  void set_noise_stream(std::uint32_t noise_stream) { noise_stream_ = noise_stream; }
  // Replaces the program's values, whose tallies may have moved. Blocks.
  void set_values(const std::vector<AtomValue>& values);
  // The inputs of an evaluation between two steps. Blocks if they have changed.
  void set_inputs(const std::vector<double>& inputs);
  // Those of an evaluation within a step, before that is queued. Only the first call blocks.
  void plan_inputs(std::int64_t step, const std::vector<double>& inputs);

  bool empty() const { return instruction_count_ == 0; }
  // A failure raises an interrupt, which ends the run.
  bool can_fail() const { return can_fail_; }
  // 0 or 1, for the set of kernels that evaluate() queues.
  int variant() const { return planned_inputs_ ? 1 : 0; }
  // Catches up with the atoms in the store, and blocks if they have changed.
  void reserve();
  void evaluate(Stream& stream) const;
  FormulaOutputs outputs() const;

 private:
  System& system_;
  int group_ = 0;
  std::uint32_t noise_stream_ = 0;
  int instruction_count_ = 0;
  bool can_fail_ = false;
  std::vector<int> outputs_written_;
  Buffer<Instruction> instructions_;
  Buffer<AtomValue> values_;
  std::vector<CarriedNumber> carried_numbers_;
  std::optional<CarriedValues> carried_;
  Buffer<Shape> regions_;
  Buffer<InterruptCause> failures_;
  // Most inputs never change, so a step fetches them only once one has.
  std::vector<double> host_inputs_;
  Buffer<double> fixed_inputs_;
  std::optional<StepValues> planned_inputs_;
  Buffer<double> results_;
};

}  // namespace tessera
