// Finds what LAMMPS's variables read, from the words of their formulas.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lammps.h"

namespace tessera {

// The names and keywords in a formula, without the numbers.
std::vector<std::string> words_of_formula(const std::string& formula);

// The same, for the $ substitutions in a text, with each variable replaced by its own words.
// Nothing if a variable cannot be analyzed, such as an atom-style or a Python one.
using FormulaWords = std::optional<std::vector<std::string>>;
FormulaWords words_of_text(const LAMMPS_NS::LAMMPS& lmp, const std::string& text);

// Whether an equal-style variable depends on nothing but the step, the time and what the run leaves
// alone, so that it can be evaluated for any step, and more than once.
bool follows_from_clock(const LAMMPS_NS::LAMMPS& lmp, const std::string& name);
// The same for the $ substitutions in a text.
bool text_follows_from_clock(const LAMMPS_NS::LAMMPS& lmp, const std::string& text);

// Whether a formula holds only numbers, and arithmetic on them.
bool is_constant(const std::string& formula);

}  // namespace tessera
