// Finds the words of a formula with their places, so that they can be looked up and replaced.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tessera {

struct FormulaToken {
  std::string word;
  std::size_t begin, end;
  bool indexed = false;  // whether a bracket follows
  // Of a function that takes names, such as xcm() or gmask(). The token then ends behind them.
  std::vector<std::string> names = {};
};

std::vector<FormulaToken> tokens_of_formula(const std::string& formula);
// Those of the $ substitutions in a text, where ${name} counts as v_name. Nothing if it is not
// clear what LAMMPS substitutes.
std::optional<std::vector<FormulaToken>> tokens_of_text(const std::string& text);

}  // namespace tessera
