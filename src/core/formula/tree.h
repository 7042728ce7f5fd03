// Parses an atom-style variable into a tree, by LAMMPS's grammar.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lammps.h"
#include "lib/formula/program.h"
#include "src/lammps/atom_quantity.h"

namespace LAMMPS_NS {
class Region;
}

namespace tessera {

// An operation and its operands. Those that evaluate only some operands go by the skip that they
// start with: `&&` is skip_if_zero, `||` is skip_unless_zero, and ternary() is skip.
struct FormulaNode {
  Opcode opcode = Opcode::input;
  std::vector<FormulaNode> operands = {};
  // If it is the same for all atoms, an equal-style formula that gives it; otherwise empty.
  std::string text = {};
  std::string failure = {};  // LAMMPS's message, if the operation can fail
  AtomQuantity quantity = {};
  CarriedNumber carried = {};
  const LAMMPS_NS::Region* region = nullptr;

  bool uniform() const { return !text.empty(); }
};

// Nested atom-style variables become part of the tree. Nothing if any part has no device form, or
// is not valid: LAMMPS then evaluates the variable, or gives its error.
std::optional<FormulaNode> parse_atom_variable(const LAMMPS_NS::LAMMPS& lmp, int index);

}  // namespace tessera
