// What LAMMPS's output, fixes and computes read by name, which they keep private.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compute.h"
#include "dump.h"
#include "fix.h"
#include "lib/atoms/fields.h"

namespace LAMMPS_NS {
class Region;
class Variable;
}  // namespace LAMMPS_NS

namespace tessera {

// Variables are given by their indices.
struct Inputs {
  std::vector<const LAMMPS_NS::Compute*> computes = {};
  std::vector<const LAMMPS_NS::Fix*> fixes = {};
  std::vector<int> variables = {};
  std::string text = {};  // with $ substitutions
  FieldSet fields = {};   // by keywords such as vx
  const LAMMPS_NS::Region* region = nullptr;
  // A temperature that takes its bias out of the velocities in LAMMPS's array.
  const LAMMPS_NS::Compute* bias = nullptr;
  bool per_atom = false;  // whether it takes the fixes' per-atom or local values
  // Set if the device sums the group functions in the text itself: to their bit in
  // Access::formulas, or to zero if the reader has that done.
  std::optional<std::uint64_t> text_bit = std::nullopt;
};

// The text that reads a variable by its name; empty for a null one.
std::string substitution(const char* variable);

Inputs inputs_of_thermo(const LAMMPS_NS::LAMMPS& lmp);
// Those behind keywords such as `temp`, `press` and `pe`. Any may be null.
std::array<const LAMMPS_NS::Compute*, 3> computes_of_keywords(const LAMMPS_NS::LAMMPS& lmp);

// Each of these is for the styles with a row in the access table. The first gives nothing for a fix
// that may read anything.
std::optional<Inputs> inputs_of(const LAMMPS_NS::Fix& fix);
Inputs inputs_of(const LAMMPS_NS::Compute& compute);
Inputs inputs_of(const LAMMPS_NS::Dump& dump);

// The formula of an equal-style, vector-style or atom-style variable. Each version defines it.
char*& formula_of(LAMMPS_NS::Variable& variables, int index);
// The line of fix print, with its buffer grown to take one of this length.
char*& line_of_print(LAMMPS_NS::Fix& print, std::size_t length);

}  // namespace tessera
