#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "lib/atoms/shape.h"
#include "lib/observe/atom_value.h"

namespace tessera {

// A formula's program works on one number, the accumulator. The left operand of a binary operation
// waits in a slot, which is chosen when the program is made.
enum class Opcode : std::uint8_t {
  // These replace the accumulator. The argument is an index into the list of that kind.
  input,
  value,
  carried,
  in_region,
  // The accumulator goes to the slot, or to the output that the argument names.
  save,
  output,
  // The argument is the instruction at which the atom goes on.
  skip,
  skip_if_zero,
  skip_unless_zero,
  // Binary, with the argument the index of the input that holds the seed.
  uniform_noise,
  normal_noise,
  // Binary. From here on, the argument of an operation that can fail is an index into the failures.
  add,
  subtract,
  multiply,
  divide,
  modulo,
  power,
  atan2,
  equal,
  unequal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  exclusive_or,
  // Unary.
  negate,
  logical_not,
  truth,
  require_not_negative,
  sqrt,
  exp,
  ln,
  log10,
  abs,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  ceil,
  floor,
  round,
  sign,
};

struct alignas(8) Instruction {
  Opcode opcode;
  std::uint8_t slot;
  int argument;
};

// Gives a number that LAMMPS keeps for an atom, by its host index, and that no step changes.
using CarriedNumber = std::function<double(int host)>;

// Some atom-style variables, in the form that AtomFormulas runs.
struct FormulaProgram {
  static constexpr int most_slots = 12;
  static constexpr int most_outputs = 8;

  std::vector<Instruction> instructions;
  std::vector<AtomValue> values;
  std::vector<CarriedNumber> carried;
  std::vector<Shape> regions;
  std::vector<std::string> failures;  // texts for KernelErrors
};

// The results of a program, in store order. An output that it does not write is null.
struct FormulaOutputs {
  double* of_atom[FormulaProgram::most_outputs];
};

}  // namespace tessera
