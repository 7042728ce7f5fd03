// Equal-style variables as a fix's arguments. The host evaluates those that follow from the clock
// as it queues each step, so a resident run never waits for them.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "input.h"
#include "lib/actions/step_values.h"
#include "src/core/formulas.h"
#include "update.h"
#include "variable.h"

namespace tessera {

// LAMMPS keeps a null name for an argument that is a number.
using VariableNames = std::vector<const char*>;

inline bool any_variable(const VariableNames& names) {
  return std::any_of(names.begin(), names.end(), [](const char* name) { return name != nullptr; });
}

// The first that cannot be evaluated ahead of the device, or nothing.
inline std::string variable_obstacle(LAMMPS_NS::LAMMPS* lmp, const VariableNames& names) {
  for (const char* name : names) {
    if (name != nullptr && !follows_from_clock(*lmp, name)) return std::string("variable ") + name;
  }
  return {};
}

// An argument on LAMMPS's present step: the variable times `scale`, or else the number.
inline double present_value(LAMMPS_NS::LAMMPS* lmp, const char* variable, double number,
                            double scale = 1) {
  if (variable == nullptr) return number;
  LAMMPS_NS::Variable& variables = *lmp->input->variable;
  return scale * variables.compute_equal(variables.find(variable));
}

// Fills the present step's row, with a column for each name. Call it from DeviceFix::begin_step(),
// which on a run's first step comes before send_state().
inline void fill_row(LAMMPS_NS::LAMMPS* lmp, const VariableNames& names, StepValues& values) {
  double* row = values.row(lmp->update->ntimestep);
  for (const char* name : names) *row++ = present_value(lmp, name, 0);
}

}  // namespace tessera
