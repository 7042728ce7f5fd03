#pragma once

#include <algorithm>

#include "error.h"
#include "lib/external/per_atom_action.h"
#include "src/lammps/regions.h"
#include "src/styles/fix/clock_variables.h"
#include "src/styles/fix/fix_on_device.h"
#include "timer.h"

namespace tessera {

enum class Sign { any, not_negative };

// An argument of a fix that may be a variable.
struct Argument {
  const char* variable;  // null if it is a number
  double* value;         // the CPU class's member, which gets the variable times `scale`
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
template <class Cpu, class Operation>
class PerAtomFix : public FixOnDevice<Cpu, PerAtomAction<Operation>> {
  using Base = FixOnDevice<Cpu, PerAtomAction<Operation>>;

 public:
  using Base::Base;

  void post_constructor() override {
    Base::post_constructor();
    for (const Argument& argument : arguments()) {
      if (argument.variable != nullptr) variables_.push_back(argument);
    }
  }

  std::string obstacle() const override {
    VariableNames names;
    for (const Argument& argument : variables_) names.push_back(argument.variable);
    const std::string variable = variable_obstacle(this->lmp, names);
    return variable.empty() ? region_obstacle(confined_to()) : variable;
  }

  bool sees_wrapping() const override { return confined_to() != nullptr; }

  StepAction& send_state() override {
    evaluate_variables();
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
    if (variables_.empty()) return;
    evaluate_variables();
    this->action().set_operation(step, operation());
  }

  bool yield_end_of_step(LAMMPS_NS::bigint step, EarlierFixes earlier) override {
    if (earlier == EarlierFixes::none) return false;
    this->action().skip(step);
    return true;
  }
  void end_step(LAMMPS_NS::bigint /*step*/) override { this->action().skip(std::nullopt); }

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
  virtual int groups() const { return this->groupbit; }
  virtual const LAMMPS_NS::Region* confined_to() const { return nullptr; }
  virtual RankTally tally() { return {}; }
  // What the operation reads through its atom: a table, and up to three numbers for each atom.
  virtual std::vector<double> table() const { return {}; }
  virtual CarriedValues::Reader carried() const { return {}; }

  // Of a collective operation, from the last report.
  auto solution() { return this->action().collective().solution.host(); }

 private:
  void evaluate_variables() {
    for (const Argument& argument : variables_) {
      *argument.value = argument.scale * present_value(this->lmp, argument.variable);
      if (argument.sign == Sign::any || !(*argument.value < 0)) continue;
      this->error->all(
          FLERR, LAMMPS_NS::Error::NOLASTLINE,
          fmt::format("Variable {} of fix {} gave bad value {} at step {}. Keep it at "
                      "or above zero",
                      argument.variable, this->id, *argument.value, this->update->ntimestep));
    }
  }

  std::vector<Argument> variables_;
};

}  // namespace tessera
