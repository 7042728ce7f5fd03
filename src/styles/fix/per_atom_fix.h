#pragma once

#include <algorithm>

#include "error.h"
#include "lib/external/per_atom_action.h"
#include "src/core/formula/fix_variables.h"
#include "src/core/regions.h"
#include "src/styles/fix/clock_variables.h"
#include "src/styles/fix/fix_on_device.h"
#include "timer.h"

namespace tessera {

enum class Sign { any, not_negative };

// An argument of a fix that may be a variable. An atom-style one reaches the operation through
// AtomRef::argument(), by its place among the fix's arguments, with no scale and any sign.
struct Argument {
  const char* variable;     // null if it is a number
  double* value = nullptr;  // the CPU class's member, which gets an equal-style one times `scale`
  double scale = 1;
  Sign sign = Sign::any;
};

// Where the CPU class keeps this rank's sums, and its flag for having summed them over the ranks.
struct RankTally {
  double* sums = nullptr;
  int* totalled = nullptr;
};

// LAMMPS's flags for the three axes, as ones and zeros.
inline Vec3d axes_of(int x, int y, int z) {
  return {x != 0 ? 1.0 : 0.0, y != 0 ? 1.0 : 0.0, z != 0 ? 1.0 : 0.0};
}

// An empty group counts as lying at the origin.
inline double inverse_mass(double mass) { return mass > 0 ? 1 / mass : 0; }

// The base of a /gpu fix that applies an operation to each atom; see doc/adding-a-fix.md. It
// evaluates the fix's variables for each step, and copies the sums back to the CPU class.
template <class Cpu, class Operation, class Action = PerAtomAction<Operation>>
class PerAtomFix : public FixOnDevice<Cpu, Action> {
  using Base = FixOnDevice<Cpu, Action>;

 public:
  using Base::Base;

  void post_constructor() override {
    Base::post_constructor();
    arguments_ = arguments();
    for (const Argument& argument : arguments_) {
      names_.push_back(argument.variable);
      has_variables_ = has_variables_ || argument.variable != nullptr;
    }
  }

  std::string obstacle() const override {
    using Styles = FixVariables::Styles;
    const std::string variable = FixVariables::obstacle(
        *this->lmp, names_, takes_formulas<Operation> ? Styles::equal_or_atom : Styles::equal);
    return variable.empty() ? region_obstacle(confined_to()) : variable;
  }

  bool sees_wrapping() const override {
    return confined_to() != nullptr || FixVariables::see_wrapping(*this->lmp, names_);
  }

  void begin_run() override {
    variables_ = FixVariables(this->lmp, names_);
    variables_.load_into(this->action().formulas(), groups());
  }

  StepAction& send_state() override {
    if (has_variables_) plan_ahead(this->update->ntimestep);
    // A timeout may end the run on a step that was not planned to report.
    const bool may_time_out = this->timer->has_timeout();
    const bool tallies_virial = this->virial_global_flag != 0 && this->thermo_virial != 0;
    this->action().configure(
        {groups(), read_shape(confined_to()), this->nevery, tallies_virial, may_time_out},
        operation());
    if (const std::vector<double> values = table(); !values.empty()) {
      this->action().upload_table(values);
    }
    if (const CarriedValues::Reader read = carried()) this->action().carried().load(read);
    if constexpr (!is_collective<Operation>) {
      BasicPerAtomAction::Totals sums{};
      if (const double* held = tally().sums) std::copy_n(held, Operation::sum_count, sums.begin());
      this->action().upload_sums(sums);
    }
    return this->action();
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    if (has_variables_) plan_ahead(step);
  }

  Access access_at(Hook hook, LAMMPS_NS::bigint step) const override {
    return hook == Operation::hook && is_due(step) && step != yielded_ ? variables_.access()
                                                                       : Access{};
  }
  void run_at(Hook hook) override {
    if (renews_computes()) {
      variables_.evaluate_at_hook(hook == Hook::end_of_step ? this->nevery : 1);
    } else {
      variables_.evaluate();
    }
    plan_operation(this->update->ntimestep);
  }

  bool yield_end_of_step(LAMMPS_NS::bigint step, EarlierFixes earlier) override {
    if (earlier == EarlierFixes::none) return false;
    this->action().skip(yielded_ = step);
    return true;
  }
  void end_step(LAMMPS_NS::bigint /*step*/) override {
    this->action().skip(yielded_ = std::nullopt);
  }

  void update_topology() override {
    if (const CarriedValues::Reader read = carried()) this->action().carried().follow(read);
  }

  void fetch_state() override {
    if constexpr (!is_collective<Operation>) {
      const auto [sums, totalled] = tally();
      if (sums != nullptr)
        std::copy_n(this->action().reported_sums().begin(), Operation::sum_count, sums);
      if (totalled != nullptr) *totalled = 0;
    }
  }

 protected:
  // Called once the arguments' members have their values for the step.
  virtual Operation operation() = 0;
  virtual std::vector<Argument> arguments() { return {}; }
  // Whether the CPU class has the computes in its variables invoked anew.
  virtual bool renews_computes() const { return true; }
  virtual int groups() const { return this->groupbit; }
  virtual const LAMMPS_NS::Region* confined_to() const { return nullptr; }
  virtual RankTally tally() { return {}; }
  // What the operation reads through its atom: a table, and up to three numbers for each atom.
  virtual std::vector<double> table() const { return {}; }
  virtual CarriedValues::Reader carried() const { return {}; }

  // Of a collective operation, from the last report.
  auto solution() { return this->action().collective().solution.host(); }

 private:
  bool is_due(LAMMPS_NS::bigint step) const { return step % this->nevery == 0; }

  // A variable that must wait for the hook keeps its last value until then.
  void plan_ahead(LAMMPS_NS::bigint step) {
    if (variables_.follow_from_clock() && is_due(step)) variables_.evaluate();
    plan_operation(step);
  }

  void plan_operation(LAMMPS_NS::bigint step) {
    for (std::size_t k = 0; k < arguments_.size(); ++k) {
      const Argument& argument = arguments_[k];
      const std::optional<double> value = variables_.value(k);
      if (!value) continue;
      *argument.value = argument.scale * *value;
      if (argument.sign == Sign::any || !(*argument.value < 0)) continue;
      this->error->all(
          FLERR, LAMMPS_NS::Error::NOLASTLINE,
          fmt::format("Variable {} of fix {} gave bad value {} at step {}. Keep it at "
                      "or above zero",
                      argument.variable, this->id, *argument.value, this->update->ntimestep));
    }
    this->action().set_operation(step, operation());
  }

  std::vector<Argument> arguments_;
  FixVariables::Names names_;
  bool has_variables_ = false;
  FixVariables variables_;
  std::optional<LAMMPS_NS::bigint> yielded_;
};

}  // namespace tessera
