#pragma once

#include <algorithm>
#include <mutex>

#include "input.h"
#include "src/core/formulas.h"
#include "src/lammps/no_atoms.h"
#include "src/styles/pair/fitted/fitted_pair.h"
#include "variable.h"

namespace tessera {

// Pair styles lepton and lepton/coul. Their compute() first parses every expression, with the
// present values of the variables in it.
template <class Cpu>
class FittedLepton final : public FittedPair<Cpu> {
 public:
  using FittedPair<Cpu>::FittedPair;

  // Compute group/group calls it from several threads, and reading a variable writes to it.
  double single(int i, int j, int type_i, int type_j, double r_sq, double coulomb_weight,
                double vdw_weight, double& force_over_r) override {
    const std::lock_guard lock(single_mutex_);
    return Cpu::single(i, j, type_i, type_j, r_sq, coulomb_weight, vdw_weight, force_over_r);
  }

 private:
  std::string obstacle_to_fit() override {
    variables_.clear();
    for (const std::string& expression : this->expressions) {
      for (const std::string& word : words_of_formula(expression)) {
        if (word.rfind("v_", 0) == 0) variables_.push_back({word.substr(2), {}});
      }
    }
    for (const auto& [name, value] : variables_) {
      if (!holds_still(name)) return "an expression with variable " + name;
    }
    inputs_have_changed();
    return {};
  }

  bool holds_still(const std::string& name) const {
    LAMMPS_NS::Variable& all = *this->input->variable;
    const FormulaWords words = words_of_text(*this->lmp, "${" + name + "}");
    return words && std::all_of(words->begin(), words->end(), is_constant) &&
           all.internalstyle(all.find(name.c_str())) == 0;
  }

  // A variable may be defined anew before `run pre no`.
  bool inputs_have_changed() override {
    bool changed = false;
    for (auto& [name, value] : variables_) {
      if (!holds_still(name)) this->refuse("a variable " + name + " that starts to vary in a run");
      const char* text = this->input->variable->retrieve(name.c_str());
      const std::string now = text != nullptr ? text : "";
      changed |= std::exchange(value, now) != now;
    }
    return changed;
  }

  void compute_for(int i, int j) override {
    int& chosen = this->type2expression[i][j];
    const auto same_choice = restore_later(chosen);
    std::vector<std::string> others{this->expressions[std::exchange(chosen, 0)]};
    this->expressions.swap(others);
    const std::shared_ptr<void> same_expressions(
        nullptr, [&](void* /*unused*/) { this->expressions.swap(others); });
    FittedPair<Cpu>::compute_for(i, j);
  }

  struct Variable {
    std::string name, value;
  };

  std::vector<Variable> variables_;
  std::mutex single_mutex_;
};

}  // namespace tessera
