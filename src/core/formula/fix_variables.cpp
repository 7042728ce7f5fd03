#include "src/core/formula/fix_variables.h"

#include "modify.h"
#include "src/core/access_survey.h"
#include "src/core/context.h"
#include "update.h"

namespace tessera {

std::string FixVariables::obstacle(const LAMMPS_NS::LAMMPS& lmp, const Names& names,
                                   Styles styles) {
  for (const char* name : names) {
    const auto compiled = CompiledVariables::compile(lmp, {name});
    // Per-atom tallies are complete only at the end of a step.
    if (!compiled || compiled->waits_for_step() ||
        (styles == Styles::equal && compiled->has_program())) {
      return std::string("variable ") + name;
    }
  }
  return {};
}

bool FixVariables::see_wrapping(const LAMMPS_NS::LAMMPS& lmp, const Names& names) {
  const auto compiled = CompiledVariables::compile(lmp, names);
  return !compiled || compiled->reads_positions() ||
         access_of(lmp, compiled->read_by_host()).sees_wrapping;
}

FixVariables::FixVariables(LAMMPS_NS::LAMMPS* lmp, const Names& names,
                           const std::string& if_negative)
    : lmp_(lmp), compiled_(CompiledVariables::compile(*lmp, names, if_negative).value()) {
  if (!compiled_.follow_from_clock(*lmp))
    access_ = Access::of_globals() | access_of(*lmp, compiled_.read_by_host());
}

void FixVariables::load_into(AtomFormulas& formulas, int group) {
  formulas.load(compiled_.program(), group);
  if (formulas.empty()) return;
  formulas.set_noise_stream(Context::of(lmp_)->sampling.new_noise_stream());
  formulas_ = &formulas;
}

void FixVariables::evaluate() {
  compiled_.evaluate(*lmp_);
  if (formulas_ != nullptr) formulas_->plan_inputs(lmp_->update->ntimestep, compiled_.inputs());
}

void FixVariables::evaluate_at_hook(int interval) {
  lmp_->modify->clearstep_compute();
  evaluate();
  lmp_->modify->addstep_compute(lmp_->update->ntimestep + interval);
}

}  // namespace tessera
