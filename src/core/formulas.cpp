#include "src/core/formulas.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "domain.h"
#include "input.h"
#include "src/core/atoms/host_atoms.h"
#include "src/lammps/version.h"
#include "variable.h"

namespace tessera {
namespace {

constexpr const char* words_of_arithmetic =
    "PI version on off true false yes no sqrt exp ln log abs sign sin cos tan asin acos atan atan2 "
    "ceil floor round ternary";

constexpr const char* words_of_clock =
    "ramp vdisplace swiggle cwiggle stagger logfreq logfreq2 logfreq3 stride stride2 step elapsed "
    "elaplong dt time";

constexpr const char* words_of_box =
    "vol lx ly lz xlo xhi ylo yhi zlo zhi xy xz yz cella cellb cellc cellalpha cellbeta cellgamma";

bool in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Whether a thermo keyword keeps its value through the run.
bool holds_still(const LAMMPS_NS::LAMMPS& lmp, const std::string& word) {
  const LAMMPS_NS::Domain& domain = *lmp.domain;
  if (among(word, words_of_box)) return domain.box_change_size == 0 && domain.box_change_shape == 0;
  if (word != "atoms") return among(word, "xlat ylat zlat");
  return !drops_atoms(lmp);
}

// Gathers the words of formulas and their variables. Each function fails on one it cannot analyze.
struct Expansion {
  LAMMPS_NS::Variable& variables;
  std::vector<std::string> words = {};
  std::set<int> open_variables = {};

  bool add_variable(const std::string& name) { return add_variable(variables.find(name.c_str())); }

  bool add_variable(int index) {
    const char* style = variable_style(variables, index);
    if (style == nullptr) return false;
    if (among(style, "timer")) words.emplace_back("cpu");
    // An internal variable changes only when the host acts, and no later step is queued by then.
    if (among(style, "index loop world universe uloop string getenv file timer internal"))
      return true;
    if (!among(style, "equal vector format") || !open_variables.insert(index).second) return false;
    const std::string definition = variable_definition(variables, index);
    const bool seen = among(style, "format") ? add_variable(definition) : add_formula(definition);
    open_variables.erase(index);
    return seen;
  }

  bool add_formula(const std::string& formula) {
    for (const std::string& word : words_of_formula(formula)) {
      if (word.rfind("v_", 0) != 0) {
        words.push_back(word);
      } else if (!add_variable(word.substr(2))) {
        return false;
      }
    }
    return formula.find('$') == std::string::npos;
  }
};

}  // namespace

std::vector<std::string> words_of_formula(const std::string& formula) {
  std::vector<std::string> words;
  auto start = formula.begin();
  while ((start = std::find_if(start, formula.end(), in_word)) != formula.end()) {
    const auto end = std::find_if_not(start, formula.end(), in_word);
    // The exponent of a number such as 1.e-5 starts with a letter.
    const bool in_number = std::isdigit(static_cast<unsigned char>(*start)) != 0 ||
                           (start != formula.begin() && start[-1] == '.');
    if (!in_number) words.emplace_back(start, end);
    start = end;
  }
  return words;
}

FormulaWords words_of_text(const LAMMPS_NS::LAMMPS& lmp, const std::string& text) {
  Expansion expansion{*lmp.input->variable};
  for (std::size_t at = text.find('$'); at != std::string::npos; at = text.find('$', at + 1)) {
    const char opening = text[at + 1];
    if (opening == '(') {
      std::size_t end = at + 1;
      for (int depth = 0; end < text.size(); ++end) {
        depth += text[end] == '(' ? 1 : (text[end] == ')' ? -1 : 0);
        if (depth == 0) break;
      }
      const std::string inside = text.substr(at + 2, end - at - 2);
      if (!expansion.add_formula(inside.substr(0, inside.rfind(":%")))) return std::nullopt;
    } else if (!expansion.add_variable(opening == '{'
                                           ? text.substr(at + 2, text.find('}', at) - at - 2)
                                           : text.substr(at + 1, 1))) {
      return std::nullopt;
    }
  }
  return expansion.words;
}

bool follows_from_clock(const LAMMPS_NS::LAMMPS& lmp, const std::string& name) {
  const int index = lmp.input->variable->find(name.c_str());
  return index >= 0 && lmp.input->variable->equalstyle(index) != 0 &&
         text_follows_from_clock(lmp, "${" + name + "}");
}

bool text_follows_from_clock(const LAMMPS_NS::LAMMPS& lmp, const std::string& text) {
  const FormulaWords words = words_of_text(lmp, text);
  return words && std::all_of(words->begin(), words->end(), [&](const std::string& word) {
           return among(word, words_of_arithmetic) || among(word, words_of_clock) ||
                  holds_still(lmp, word);
         });
}

bool is_constant(const std::string& formula) {
  const std::vector<std::string> words = words_of_formula(formula);
  return std::all_of(words.begin(), words.end(),
                     [](const std::string& word) { return among(word, words_of_arithmetic); });
}

}  // namespace tessera
