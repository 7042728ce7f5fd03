// Equal-style variables as a fix's arguments. The host evaluates those that follow from the clock
// as it queues each step, so a resident run never waits for them.
#pragma once

#include <string>
#include <vector>

#include "input.h"
#include "src/core/formulas.h"
#include "variable.h"

namespace tessera {

// LAMMPS keeps a null name for an argument that is a number.
using VariableNames = std::vector<const char*>;

// Names the first variable that cannot be evaluated ahead of the device; empty if all can.
inline std::string variable_obstacle(LAMMPS_NS::LAMMPS* lmp, const VariableNames& names) {
  for (const char* name : names) {
    if (name != nullptr && !follows_from_clock(*lmp, name)) return std::string("variable ") + name;
  }
  return {};
}

// The value of a variable on LAMMPS's present step.
inline double present_value(LAMMPS_NS::LAMMPS* lmp, const char* variable) {
  LAMMPS_NS::Variable& variables = *lmp->input->variable;
  return variables.compute_equal(variables.find(variable));
}

}  // namespace tessera
