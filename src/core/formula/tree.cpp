#include "src/core/formula/tree.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <map>

#include "atom.h"
#include "domain.h"
#include "fix_store_atom.h"
#include "group.h"
#include "input.h"
#include "modify.h"
#include "src/core/regions.h"
#include "src/lammps/fix_quantity.h"
#include "src/lammps/version.h"
#include "variable.h"

namespace tessera {
namespace {

using Kind = AtomValue::Kind;
using Node = FormulaNode;
using Nodes = std::vector<Node>;

// Ends the parse.
struct NoDeviceForm : std::exception {};

void require(bool condition) {
  if (!condition) throw NoDeviceForm();
}

struct Operator {
  const char* symbol;
  int precedence;
  Opcode opcode;
  const char* failure = "";
};

// All group from the left, also `^`, and bind less tightly than a sign: -x^2 is (-x)^2.
constexpr Operator operators[] = {
    {"||", 1, Opcode::skip_unless_zero},
    {"|^", 1, Opcode::exclusive_or},
    {"&&", 2, Opcode::skip_if_zero},
    {"==", 3, Opcode::equal},
    {"!=", 3, Opcode::unequal},
    {"<=", 4, Opcode::less_or_equal},
    {">=", 4, Opcode::greater_or_equal},
    {"<", 4, Opcode::less},
    {">", 4, Opcode::greater},
    {"+", 5, Opcode::add},
    {"-", 5, Opcode::subtract},
    {"*", 6, Opcode::multiply},
    {"/", 6, Opcode::divide, "Divide by 0 in variable formula"},
    {"%", 6, Opcode::modulo, "Modulo 0 in variable formula"},
    {"^", 7, Opcode::power, "Power by 0 in variable formula"},
};

constexpr struct {
  const char* name;
  std::size_t operands;
  Opcode opcode;
  const char* failure = "";
} functions[] = {
    {"sqrt", 1, Opcode::sqrt, "Sqrt of negative value in variable formula"},
    {"exp", 1, Opcode::exp},
    {"ln", 1, Opcode::ln, "Log of zero/negative value in variable formula"},
    {"log", 1, Opcode::log10, "Log of zero/negative value in variable formula"},
    {"abs", 1, Opcode::abs},
    {"sin", 1, Opcode::sin},
    {"cos", 1, Opcode::cos},
    {"tan", 1, Opcode::tan},
    {"asin", 1, Opcode::asin, "Arcsin of invalid value in variable formula"},
    {"acos", 1, Opcode::acos, "Arccos of invalid value in variable formula"},
    {"atan", 1, Opcode::atan},
    {"atan2", 2, Opcode::atan2},
    {"ceil", 1, Opcode::ceil},
    {"floor", 1, Opcode::floor},
    {"round", 1, Opcode::round},
    {"sign", 1, Opcode::sign},
    {"ternary", 3, Opcode::skip},
};

// The arguments of these are names, and the result is the same for all atoms.
constexpr const char* functions_of_names =
    "count mass charge xcm vcm fcm bound gyration ke angmom torque inertia omega sum min max ave "
    "trap slope is_file is_os is_timeout extract_setting label2type is_typelabel is_active "
    "is_available is_defined";

constexpr const char* functions_of_clock =
    "ramp vdisplace swiggle cwiggle stagger logfreq logfreq2 logfreq3 stride stride2";

Node uniform(const std::string& text) { return {Opcode::input, {}, text}; }

Node per_atom(const AtomQuantity& quantity) { return {Opcode::value, {}, {}, {}, quantity}; }

Node carried(CarriedNumber number) { return {Opcode::carried, {}, {}, {}, {}, std::move(number)}; }

bool all_uniform(const Nodes& nodes) {
  return std::all_of(nodes.begin(), nodes.end(), [](const Node& node) { return node.uniform(); });
}

// Empty unless all operands are uniform.
std::string text_of(const std::string& function, const Nodes& operands,
                    const std::string& separator = ",") {
  if (!all_uniform(operands)) return {};
  std::string list;
  for (const Node& operand : operands) list += (list.empty() ? "" : separator) + operand.text;
  return function + "(" + list + ")";
}

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }

bool is_positive_number(const Node& node) {
  return node.opcode == Opcode::input && std::strtod(node.text.c_str(), nullptr) > 0 &&
         (is_digit(node.text[0]) || node.text[0] == '.');
}

Node combine(Node left, const std::string& symbol, Node right) {
  const Operator& found = *std::find_if(std::begin(operators), std::end(operators),
                                        [&](const Operator& one) { return symbol == one.symbol; });
  Node node{found.opcode};
  if (!is_positive_number(right)) node.failure = found.failure;
  node.operands.push_back(std::move(left));
  node.operands.push_back(std::move(right));
  node.text = text_of("", node.operands, symbol);
  return node;
}

Node math_function(const std::string& name, Nodes operands) {
  for (const auto& function : functions) {
    if (name != function.name || operands.size() != function.operands) continue;
    std::string text = text_of(name, operands);
    // LAMMPS takes a ternary() with a uniform condition to be uniform, whatever its branches are.
    require(function.opcode != Opcode::skip || !operands[0].uniform() || !text.empty());
    return {function.opcode, std::move(operands), std::move(text), function.failure};
  }
  throw NoDeviceForm();
}

Node noise(const std::string& name, Nodes operands) {
  require(operands.size() == 3 && operands[2].uniform());
  if (name == "random") return {Opcode::uniform_noise, std::move(operands)};
  if (!is_positive_number(operands[1])) {
    operands[1] = {Opcode::require_not_negative,
                   {operands[1]},
                   {},
                   "Invalid math function in variable formula"};
  }
  return {Opcode::normal_noise, std::move(operands)};
}

// With per-atom operands, these are spelled out around a uniform measure of the time.
Node clock_function(const std::string& name, const Nodes& operands) {
  if (all_uniform(operands)) return uniform(text_of(name, operands));
  const Node time = uniform("vdisplace(0,1)");
  if (name == "ramp" && operands.size() == 2) {
    return combine(combine(operands[0], "*", uniform("ramp(1,0)")), "+",
                   combine(operands[1], "*", uniform("ramp(0,1)")));
  }
  if (name == "vdisplace" && operands.size() == 2)
    return combine(operands[0], "+", combine(operands[1], "*", time));
  require(among(name, "swiggle cwiggle") && operands.size() == 3);
  Node frequency = combine(uniform("(2*PI)"), "/", operands[2]);
  if (!frequency.failure.empty())
    frequency.failure = "Invalid " + name + "(x,y,z) function in variable formula: z must be > 0";
  const Node phase = combine(frequency, "*", time);
  const Node wave = name == "swiggle" ? math_function("sin", {phase})
                                      : combine(uniform("1"), "-", math_function("cos", {phase}));
  return combine(operands[0], "+", combine(operands[1], "*", wave));
}

// A column of compute displace/atom. The fourth is the length of the first three.
Node displacement(const LAMMPS_NS::FixStoreAtom* origins, int group, int column) {
  const auto along = [&](int axis) {
    return combine(per_atom({{Kind::unwrapped, axis}}), "-",
                   carried([origins, axis](int host) { return origins->astore[host][axis]; }));
  };
  const auto squared = [&](int axis) { return combine(along(axis), "^", uniform("2")); };
  const Node value =
      column <= 3
          ? along(column - 1)
          : Node{Opcode::sqrt, {combine(combine(squared(0), "+", squared(1)), "+", squared(2))}};
  return math_function("ternary", {per_atom({{Kind::one, 0, group}}), value, uniform("0")});
}

// A recursive descent through the formula of one variable.
class Parser {
 public:
  // `outer` holds the variables that this one is nested in.
  Parser(const LAMMPS_NS::LAMMPS& lmp, int index, std::vector<int> outer)
      : lmp_(lmp), open_variables_(std::move(outer)) {
    const char* style = variable_style(*lmp.input->variable, index);
    require(style != nullptr && among(style, "atom") &&
            std::count(open_variables_.begin(), open_variables_.end(), index) == 0);
    open_variables_.push_back(index);
    text_ = variable_definition(*lmp.input->variable, index);
  }

  Node parse() {
    Node node = expression();
    require(next() == '\0');
    return node;
  }

 private:
  char next() {
    while (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return text_[at_];
  }
  bool take(char letter) {
    const bool found = next() == letter;
    if (found) ++at_;
    return found;
  }

  Node expression(int least_precedence = 0) {
    Node left = operand();
    while (next() != '\0') {
      const Operator* found =
          std::find_if(std::begin(operators), std::end(operators), [&](const Operator& one) {
            return text_.compare(at_, std::strlen(one.symbol), one.symbol) == 0;
          });
      if (found == std::end(operators) || found->precedence < least_precedence) break;
      at_ += std::strlen(found->symbol);
      left = combine(std::move(left), found->symbol, expression(found->precedence + 1));
    }
    return left;
  }

  Node operand() {
    const char first = next();
    if (take('-') || take('!')) {
      Node node{first == '-' ? Opcode::negate : Opcode::logical_not, {operand()}};
      if (all_uniform(node.operands)) node.text = text_of({first}, node.operands);
      return node;
    }
    if (take('(')) {
      Node node = expression();
      require(take(')'));
      return node;
    }
    if (is_digit(first) || first == '.') return number();
    require(std::isalpha(static_cast<unsigned char>(first)) != 0);
    const std::string name = word();
    const std::size_t underscore = name.find('_');
    const std::string prefix = underscore == std::string::npos ? "" : name.substr(0, underscore);
    if (prefix == "v") return variable(name);
    if (prefix == "c") return compute(name.substr(2));
    if (prefix == "f") return fix(name.substr(2));
    require(!among(prefix, "C F i d i2 d2 py"));
    if (text_[at_] == '(') return function(name);
    return text_[at_] == '[' ? uniform(name + "[" + enclosed('[', ']') + "]") : keyword(name);
  }

  Node number() {
    const std::size_t start = at_;
    while (is_digit(text_[at_]) || text_[at_] == '.') ++at_;
    if (text_[at_] == 'e' || text_[at_] == 'E') {
      ++at_;
      if (text_[at_] == '+' || text_[at_] == '-') ++at_;
      while (is_digit(text_[at_])) ++at_;
    }
    return uniform(text_.substr(start, at_ - start));
  }

  std::string word() {
    next();
    const std::size_t start = at_;
    while (std::isalnum(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '_') ++at_;
    return text_.substr(start, at_ - start);
  }

  // What stands between the bracket that comes next and its partner.
  std::string enclosed(char opening, char closing) {
    const std::size_t start = ++at_;
    for (int depth = 1; depth > 0; ++at_) {
      require(at_ < text_.size());
      if (text_[at_] == opening) ++depth;
      if (text_[at_] == closing) --depth;
    }
    return text_.substr(start, at_ - 1 - start);
  }

  Node keyword(const std::string& name) const {
    static const std::map<std::string, AtomValue> atom_vectors = {
        {"id", {Kind::id}},          {"type", {Kind::type}},      {"mol", {Kind::molecule}},
        {"mass", {Kind::mass}},      {"q", {Kind::charge}},       {"x", {Kind::position, 0}},
        {"y", {Kind::position, 1}},  {"z", {Kind::position, 2}},  {"vx", {Kind::velocity, 0}},
        {"vy", {Kind::velocity, 1}}, {"vz", {Kind::velocity, 2}}, {"fx", {Kind::force, 0}},
        {"fy", {Kind::force, 1}},    {"fz", {Kind::force, 2}}};
    require(name != "radius" && (name != "mol" || lmp_.atom->molecule_flag != 0) &&
            (name != "q" || lmp_.atom->q_flag != 0));
    const auto found = atom_vectors.find(name);
    return found != atom_vectors.end() ? per_atom({found->second}) : uniform(name);
  }

  Node variable(const std::string& name) {
    if (text_[at_] == '[') return uniform(name + "[" + enclosed('[', ']') + "]");
    const int index = lmp_.input->variable->find(name.c_str() + 2);
    const char* style = variable_style(*lmp_.input->variable, index);
    require(style != nullptr);
    if (!among(style, "atom atomfile vector")) return uniform(name);
    return Parser(lmp_, index, open_variables_).parse();
  }

  // In an atom-style variable, a compute or a fix always stands for its per-atom values. Columns
  // count from 1, and 0 is a vector.
  template <class Source>
  int column_of(const Source* source) {
    if (source == nullptr || source->peratom_flag == 0) throw NoDeviceForm();
    const std::string digits = text_[at_] == '[' ? enclosed('[', ']') : "";
    require(digits.size() <= 2 && std::all_of(digits.begin(), digits.end(), is_digit));
    const int column = digits.empty() ? 0 : std::stoi(digits);
    require(digits.empty() ? source->size_peratom_cols == 0
                           : column > 0 && column <= source->size_peratom_cols);
    return column;
  }

  Node compute(const std::string& id) {
    LAMMPS_NS::Compute* compute = lmp_.modify->get_compute_by_id(id);
    const int column = column_of(compute);
    if (const LAMMPS_NS::FixStoreAtom* origins = fixed_origins(*compute))
      return displacement(origins, compute->groupbit, column);
    const std::optional<AtomQuantity> quantity = quantity_of(lmp_, *compute, column);
    if (!quantity) throw NoDeviceForm();
    return per_atom(*quantity);
  }

  // Inside a step, only what fix store/state has stored once and for all can be had.
  Node fix(const std::string& id) {
    LAMMPS_NS::Fix* fix = lmp_.modify->get_fix_by_id(id);
    const int column = column_of(fix);
    if (!among(fix->style, "store/state") || fix->nevery != 0) {
      const std::optional<AtomQuantity> quantity = quantity_of(*fix, column);
      if (!quantity) throw NoDeviceForm();
      return per_atom(*quantity);
    }
    return carried([fix, column](int host) {
      return column == 0 ? fix->vector_atom[host] : fix->array_atom[host][column - 1];
    });
  }

  Node function(const std::string& name) {
    if (among(name, functions_of_names)) return uniform(name + "(" + enclosed('(', ')') + ")");
    take('(');
    if (among(name, "gmask rmask grmask")) return mask(name);
    Nodes operands{expression()};
    while (take(',')) operands.push_back(expression());
    require(take(')'));
    if (among(name, "random normal")) return noise(name, std::move(operands));
    if (among(name, functions_of_clock)) return clock_function(name, operands);
    return math_function(name, std::move(operands));
  }

  Node mask(const std::string& name) {
    Node node = name == "rmask" ? region_mask() : group_mask();
    if (name == "grmask") {
      require(take(','));
      node = combine(std::move(node), "&&", region_mask());
    }
    require(take(')'));
    return node;
  }

  Node group_mask() {
    const int group = lmp_.group->find(word());
    require(group >= 0);
    return per_atom({{Kind::one, 0, lmp_.group->bitmask[group]}});
  }

  Node region_mask() {
    Node node{Opcode::in_region};
    node.region = lmp_.domain->get_region_by_id(word());
    require(node.region != nullptr && region_obstacle(node.region).empty());
    return node;
  }

  const LAMMPS_NS::LAMMPS& lmp_;
  std::vector<int> open_variables_;
  std::string text_;
  std::size_t at_ = 0;
};

}  // namespace

std::optional<FormulaNode> parse_atom_variable(const LAMMPS_NS::LAMMPS& lmp, int index) {
  try {
    return Parser(lmp, index, {}).parse();
  } catch (const NoDeviceForm&) {
    return std::nullopt;
  }
}

}  // namespace tessera
