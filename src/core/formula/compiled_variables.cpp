#include "src/core/formula/compiled_variables.h"

#include <algorithm>

#include "input.h"
#include "src/core/formulas.h"
#include "src/core/regions.h"
#include "variable.h"

namespace tessera {
namespace {

// Whether only some atoms may evaluate a node, as in a branch of ternary().
enum class Reached { always, sometimes };

// Whether the host can evaluate the node from its text. It must fail exactly when the CPU's tree
// does, and an equal-style formula has other rules for a power.
bool is_input(const FormulaNode& node, Reached reached) {
  const bool fails_alike =
      node.failure.empty() || (reached == Reached::always && node.opcode != Opcode::power);
  return node.uniform() && fails_alike &&
         std::all_of(node.operands.begin(), node.operands.end(),
                     [&](const FormulaNode& operand) { return is_input(operand, reached); });
}

}  // namespace

// Appends the instructions of one variable. Each node leaves its result in the accumulator.
class CompiledVariables::Lowering {
 public:
  Lowering(CompiledVariables& compiled, const char* name)
      : compiled_(compiled), program_(compiled.program_), name_(name) {}

  // Returns whether the slots were enough.
  bool add_output(const FormulaNode& root, int output) {
    add(root, 0, Reached::always);
    emit(Opcode::output, output);
    return most_slots_ <= FormulaProgram::most_slots;
  }

 private:
  // The slots from `slot` on are free.
  void add(const FormulaNode& node, int slot, Reached reached) {
    const std::vector<FormulaNode>& operands = node.operands;
    // The host would drop the sign of a zero, which a dump shows.
    if (node.opcode != Opcode::negate && is_input(node, reached))
      return emit(Opcode::input, add_input(node.text));
    if (operands.empty()) return add_leaf(node);
    add(operands[0], slot, reached);
    switch (node.opcode) {
      case Opcode::skip_if_zero:
      case Opcode::skip_unless_zero: {
        const std::size_t decided = begin_skip(node.opcode);
        add(operands[1], slot, reached);
        end_skip(decided);
        return emit(Opcode::truth);
      }
      case Opcode::skip: {
        const std::size_t if_false = begin_skip(Opcode::skip_if_zero);
        add(operands[1], slot, Reached::sometimes);
        const std::size_t if_true = begin_skip(Opcode::skip);
        end_skip(if_false);
        add(operands[2], slot, Reached::sometimes);
        return end_skip(if_true);
      }
      default:
        if (operands.size() == 1) return emit(node.opcode, add_failure(node));
        most_slots_ = std::max(most_slots_, slot + 1);
        emit(Opcode::save, 0, slot);
        add(operands[1], slot + 1, reached);
        // The third operand is the seed of noise.
        emit(node.opcode, operands.size() == 3 ? add_input(operands[2].text) : add_failure(node),
             slot);
    }
  }

  void add_leaf(const FormulaNode& node) {
    if (node.opcode == Opcode::in_region)
      return emit(node.opcode, append(compiled_.regions_, node.region));
    if (node.opcode == Opcode::carried)
      return emit(node.opcode, append(program_.carried, node.carried));
    compiled_.quantities_.push_back(node.quantity);
    emit(node.opcode, append(program_.values, node.quantity.value));
  }

  int add_input(const std::string& text) {
    compiled_.host_parts_.push_back({-1, text, compiled_.inputs_.size(), is_constant(text)});
    return append(compiled_.inputs_, 0.0);
  }

  int add_failure(const FormulaNode& node) {
    if (node.failure.empty()) return 0;
    return append(program_.failures, node.failure + ": variable " + name_ +
                                         ", for atom {atom} at step {step}. Change the formula, "
                                         "or guard it with ternary()");
  }

  void emit(Opcode opcode, int argument = 0, int slot = 0) {
    program_.instructions.push_back({opcode, static_cast<std::uint8_t>(slot), argument});
  }
  std::size_t begin_skip(Opcode opcode) {
    emit(opcode);
    return program_.instructions.size() - 1;
  }
  void end_skip(std::size_t skip) {
    program_.instructions[skip].argument = static_cast<int>(program_.instructions.size());
  }

  template <class T>
  static int append(std::vector<T>& list, const T& entry) {
    list.push_back(entry);
    return static_cast<int>(list.size()) - 1;
  }

  CompiledVariables& compiled_;
  FormulaProgram& program_;
  const char* name_;
  int most_slots_ = 0;
};

std::optional<CompiledVariables> CompiledVariables::compile(const LAMMPS_NS::LAMMPS& lmp,
                                                            const std::vector<const char*>& names,
                                                            const std::string& if_negative) {
  LAMMPS_NS::Variable& variables = *lmp.input->variable;
  CompiledVariables compiled;
  compiled.values_.resize(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (names[k] == nullptr) continue;
    const int index = variables.find(names[k]);
    if (index < 0) return std::nullopt;
    if (variables.equalstyle(index) != 0) {
      compiled.host_parts_.push_back({index, std::string("v_") + names[k], k, false});
      continue;
    }
    std::optional<FormulaNode> tree = parse_atom_variable(lmp, index);
    if (!tree || k >= FormulaProgram::most_outputs) return std::nullopt;
    if (!if_negative.empty()) tree = {Opcode::require_not_negative, {*tree}, {}, if_negative};
    if (!Lowering(compiled, names[k]).add_output(*tree, static_cast<int>(k))) return std::nullopt;
  }
  for (const HostPart& part : compiled.host_parts_)
    compiled.texts_.emplace_back(lmp, part.text, tokens_of_formula(part.text));
  return compiled;
}

FormulaProgram CompiledVariables::program() const {
  FormulaProgram program = program_;
  for (const LAMMPS_NS::Region* region : regions_) program.regions.push_back(read_shape(region));
  return program;
}

bool CompiledVariables::needs_tallies() const {
  return std::any_of(quantities_.begin(), quantities_.end(),
                     [](const AtomQuantity& quantity) { return quantity.compute != nullptr; });
}

bool CompiledVariables::waits_for_step() const {
  return needs_tallies() ||
         std::any_of(quantities_.begin(), quantities_.end(),
                     [](const AtomQuantity& quantity) { return quantity.rows != nullptr; });
}

bool CompiledVariables::reads_positions() const {
  return !regions_.empty() ||
         std::any_of(program_.values.begin(), program_.values.end(), [](const AtomValue& value) {
           return value.kind == AtomValue::Kind::position;
         });
}

bool CompiledVariables::follow_from_clock(const LAMMPS_NS::LAMMPS& lmp) const {
  return text_follows_from_clock(lmp, read_by_host().text);
}

Inputs CompiledVariables::read_by_host() const {
  Inputs inputs;
  inputs.text_bit = 0;
  for (const HostPart& part : host_parts_) inputs.text += "$(" + part.text + ")";
  return inputs;
}

void CompiledVariables::evaluate(const LAMMPS_NS::LAMMPS& lmp) {
  LAMMPS_NS::Variable& variables = *lmp.input->variable;
  const std::vector<std::string> texts = with_group_values(lmp, texts_);
  for (std::size_t k = 0; k < texts.size(); ++k) {
    const HostPart& part = host_parts_[k];
    if (part.variable >= 0) {
      values_[part.place] = variables.compute_equal(part.variable);
    } else if (!part.constant || !evaluated_) {
      inputs_[part.place] = variables.compute_equal(texts[k]);
    }
  }
  evaluated_ = true;
}

}  // namespace tessera
