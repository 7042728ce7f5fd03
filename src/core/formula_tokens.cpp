#include "src/core/formula_tokens.h"

#include <cctype>

#include "src/lammps/style_names.h"
#include "utils.h"

namespace tessera {
namespace {

constexpr const char* functions_of_names =
    "count mass charge xcm vcm fcm bound gyration ke angmom torque inertia omega gmask rmask "
    "grmask "
    "is_file is_os extract_setting label2type is_typelabel is_available is_active is_defined";

bool in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// The end of the text if the parenthesis stays open.
std::size_t closing_of(const std::string& text, std::size_t at) {
  for (int depth = 0; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : (text[at] == ')' ? -1 : 0);
    if (depth == 0) break;
  }
  return at;
}

std::vector<std::string> split_at_commas(const std::string& text) {
  std::vector<std::string> names;
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t comma = std::min(text.find(',', at), text.size());
    names.push_back(LAMMPS_NS::utils::trim(text.substr(at, comma - at)));
    at = comma + 1;
  }
  return names;
}

void add_tokens(const std::string& text, std::size_t at, std::size_t end,
                std::vector<FormulaToken>& tokens) {
  while (at < end) {
    const std::size_t begin = at++;
    if (!in_word(text[begin])) continue;
    const bool number = std::isdigit(static_cast<unsigned char>(text[begin])) != 0;
    while (at < end && (in_word(text[at]) || (number && text[at] == '.'))) ++at;
    if (number) continue;
    FormulaToken token{text.substr(begin, at - begin), begin, at, text[at] == '['};
    const std::size_t closing = text[at] == '(' ? closing_of(text, at) : end;
    if (closing < end && among(token.word, functions_of_names)) {
      token.names = split_at_commas(text.substr(at + 1, closing - at - 1));
      token.end = at = closing + 1;
    }
    tokens.push_back(token);
  }
}

}  // namespace

std::vector<FormulaToken> tokens_of_formula(const std::string& formula) {
  std::vector<FormulaToken> tokens;
  add_tokens(formula, 0, formula.size(), tokens);
  return tokens;
}

std::optional<std::vector<FormulaToken>> tokens_of_text(const std::string& text) {
  // Only later versions of LAMMPS take this for a plain dollar sign.
  if (text.find("\\$") != std::string::npos) return std::nullopt;
  std::vector<FormulaToken> tokens;
  for (std::size_t at = 0; (at = text.find_first_of("$'\"", at)) != std::string::npos;) {
    std::size_t last = at + 1;
    if (text[at] != '$') {
      // Nothing is substituted within quotes.
      const std::string quote(text.compare(at, 3, R"(""")") == 0 ? 3 : 1, text[at]);
      last = std::min(text.find(quote, at + quote.size()), text.size()) + quote.size() - 1;
    } else if (text[at + 1] == '(') {
      last = closing_of(text, at + 1);
      add_tokens(text, at + 2, std::min(last, text.find(":%", at)), tokens);
    } else if (text[at + 1] == '{') {
      last = std::min(text.find('}', at), text.size());
      tokens.push_back({"v_" + text.substr(at + 2, last - at - 2), at, last + 1});
    } else {
      tokens.push_back({"v_" + text.substr(at + 1, 1), at, last + 1});
    }
    at = last + 1;
  }
  return tokens;
}

}  // namespace tessera
