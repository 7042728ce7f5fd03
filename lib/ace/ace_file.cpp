// The older, plain format: keywords and numbers in a fixed order, for one element.

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>
#include <string_view>

#include "lib/ace/file_checks.h"
#include "lib/runtime/error.h"

namespace tessera {
namespace {

// Hands out a file's words. Its punctuation says nothing that their order does not.
class WordReader {
 public:
  explicit WordReader(const std::string& text) {
    std::istringstream lines(text);
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
      ++number;
      line.erase(min(line.find('#'), line.size()));
      std::replace_if(line.begin(), line.end(), separates, ' ');
      std::istringstream words(line);
      for (std::string word; words >> word;) words_.push_back({word, number});
    }
  }

  bool at_end() const { return next_ == words_.size(); }

  // Skips the title.
  void go_past(const std::string& keyword) {
    while (!accept(keyword)) word(keyword);
  }
  bool accept(const std::string& keyword) {
    if (at_end() || words_[next_].text != keyword) return false;
    ++next_;
    return true;
  }
  void expect(const std::string& keywords) {
    std::istringstream each(keywords);
    for (std::string keyword; each >> keyword;) {
      if (word(keywords) != keyword) reject("'" + keywords + "'");
    }
    topic_ = keywords;
  }

  const std::string& word(const std::string& topic) {
    if (at_end()) throw Error("it ends where '" + topic + "' is due, and may be truncated");
    return words_[next_++].text;
  }
  double number() {
    char* end = nullptr;
    const double value = std::strtod(word(topic_).c_str(), &end);
    if (*end != '\0' || !std::isfinite(value)) reject("a number for '" + topic_ + "'");
    return value;
  }
  int integer() {
    const double value = number();
    if (value != std::floor(value) || std::fabs(value) > 1e9)
      reject("a whole number for '" + topic_ + "'");
    return static_cast<int>(value);
  }
  double number(const std::string& keywords) {
    expect(keywords);
    return number();
  }
  // Of things that follow, each of which takes a word or more.
  int count(const std::string& keywords) {
    expect(keywords);
    const int value = integer();
    if (value < 0 || static_cast<std::size_t>(value) > words_.size())
      reject("a count for '" + topic_ + "' that the file has room for");
    return value;
  }

  // Of the word that was read last.
  std::size_t decimals() const {
    const std::string& text = words_[next_ - 1].text;
    return text.size() - min(text.find('.'), text.size());
  }
  [[noreturn]] void reject(const std::string& wanted) const {
    const Word& last = words_[next_ - 1];
    throw Error("line " + std::to_string(last.line) + " has '" + last.text + "' in place of " +
                wanted + (at_end() ? ", and the file may be truncated" : ""));
  }

 private:
  struct Word {
    std::string text;
    int line;
  };

  // A byte order mark is outside ASCII.
  static bool separates(unsigned char c) {
    return c > 127 || std::string_view("=:()<>").find(static_cast<char>(c)) != std::string::npos;
  }

  std::vector<Word> words_;
  std::size_t next_ = 0;
  std::string topic_;
};

void read_bond(WordReader& in, AcePotential& potential) {
  AceBond& bond = potential.bonds.emplace_back();
  in.expect("radbasename");
  bond.basis = radial_basis_named(in.word("radbasename"));
  potential.basis_size = in.count("nradbase");
  potential.highest_n = in.count("nradmax");
  in.number("cutoffmax");
  potential.spline_step = in.number("deltaSplineBins");
  bond.core_height = in.number("core repulsion parameters");
  bond.core_rate = in.number();
  bond.lambda = in.number("radparameter");
  bond.cutoff = in.number("cutoff");
  bond.cutoff_width = in.number("dcut");
  in.expect("crad");
  bond.mixing.resize(potential.highest_n);
  for (int k = 0; k < potential.basis_size; ++k) {
    for (auto& of_n : bond.mixing) {
      of_n.resize(potential.highest_l + 1);
      for (std::vector<double>& of_l : of_n) of_l.push_back(in.number());
    }
  }
}

// `decimals` gets the fewest that any coefficient before the file's last has.
AceFunction read_function(WordReader& in, std::size_t& decimals) {
  AceFunction function;
  function.factors.resize(in.count("ctilde_basis_func rank"));
  const int densities = in.count("ndens");
  in.count("mu0");
  in.expect("mu");
  for (AceFactor& factor : function.factors) factor.element = in.integer();
  in.expect("n");
  for (AceFactor& factor : function.factors) factor.n = in.integer();
  in.expect("l");
  for (AceFactor& factor : function.factors) factor.l = in.integer();
  for (int left = in.count("num_ms"); left > 0; --left) {
    for (std::size_t k = 0; k < function.factors.size(); ++k) function.ms.push_back(in.integer());
    for (int k = 0; k < densities; ++k) {
      function.coefficients.push_back(in.number());
      if (!in.at_end()) decimals = min(decimals, in.decimals());
    }
  }
  return function;
}

}  // namespace

AcePotential parse_ace(const std::string& text) {
  WordReader in(text);
  AcePotential potential{};
  in.go_past("nelements");
  if (in.word("nelements") != "1") in.reject("1: only a .yace file can hold several elements");
  AceElement& element = potential.elements.emplace_back();
  in.expect("elements");
  element.name = in.word("elements");
  potential.highest_l = in.count("lmax");

  const bool names_embedding = in.accept("embedding-function");
  const std::string embedding = names_embedding ? in.word("embedding-function") : "FinnisSinclair";
  int left = in.integer();
  in.expect("FS parameters");
  std::vector<double> parameters;
  for (; left > 0; --left) parameters.push_back(in.number());
  element.core_limit = in.number("core energy-cutoff parameters");
  element.core_width = in.number();
  if (in.accept("E0")) element.lone_energy = in.number();
  read_bond(in, potential);

  in.count("rankmax");
  set_embedding(element, embedding, in.count("ndensitymax"), parameters);
  for (const AcePower& power : element.powers) {
    if (!names_embedding && power.exponent != 1)
      throw Error("a potential that is not linear must name its 'embedding-function'");
  }
  in.number("num_c_tilde_max");
  in.number("num_ms_combinations_max");
  std::size_t decimals = text.size();
  for (const char* section : {"total_basis_size_rank1", "total_basis_size"}) {
    for (left = in.count(section); left > 0; --left)
      element.functions.push_back(read_function(in, decimals));
  }
  if (in.accept("ctilde_basis_func")) in.reject("the end, after 'total_basis_size' functions");
  if (in.at_end() && std::isspace(static_cast<unsigned char>(text.back())) == 0 &&
      in.decimals() < decimals) {
    in.reject("a number as long as the others");
  }
  check_potential(potential);
  return potential;
}

}  // namespace tessera
