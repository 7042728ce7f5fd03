#include "src/core/access_survey.h"

#include <set>
#include <typeinfo>

#include "compute_chunk.h"
#include "compute_pe.h"
#include "domain.h"
#include "input.h"
#include "modify.h"
#include "output.h"
#include "region.h"
#include "src/core/access_table.h"
#include "src/core/device_compute.h"
#include "src/core/device_fix.h"
#include "src/core/formula/compiled_variables.h"
#include "src/core/group_functions.h"
#include "src/lammps/chunk_averages.h"
#include "src/lammps/dumps.h"
#include "src/lammps/histograms.h"
#include "src/lammps/lists.h"
#include "src/lammps/version.h"
#include "thermo.h"
#include "variable.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS;

// Whether a /gpu compute without a device form needs no more on the host than its row says.
bool falls_back_on_fields(const Compute& compute) {
  return dynamic_cast<const ComputeChunk*>(&compute) != nullptr && compute.tempflag == 0;
}

// Follows the inputs of one reader, and theirs, and adds up what they all access.
class Survey {
 public:
  explicit Survey(const LAMMPS& lmp) : lmp_(lmp), variables_(*lmp.input->variable) {}

  Access total() const { return total_; }

  void add(const Access& access) { total_ |= access; }

  void add(const Inputs& inputs) {
    add(Access::reading(inputs.fields));
    for (const Compute* compute : inputs.computes) add_compute(compute);
    for (const Fix* fix : inputs.fixes)
      add_output(fix, inputs.per_atom ? Use::atoms : Use::globals);
    for (const int variable : inputs.variables) add_variable(variable);
    add_region(inputs.region);
    // A /gpu temperature must then read LAMMPS's array too.
    if (inputs.bias != nullptr) add(Access::of_owned_atoms());
    add_compute(inputs.bias);
    const auto tokens = tokens_of_text(inputs.text);
    if (!tokens) return add_anything();
    for (const FormulaToken& token : *tokens) add_token(token, inputs.text_bit, Use::globals);
  }

  void add_anything() { add(access_of_any_input(lmp_)); }

  // Says whether the device can take the sample. If not, the CPU class does, from whole atoms.
  bool add_sample(const std::optional<AtomQuantities>& quantities) {
    if (!quantities) {
      add(Access::of_owned_atoms());
      return false;
    }
    for (const AtomQuantity& quantity : *quantities) {
      total_.device_tallies |= quantity.compute != nullptr;
      if (quantity.variable.empty()) continue;
      const auto compiled = CompiledVariables::compile(lmp_, {quantity.variable.c_str()});
      if (!compiled) return add_sample(std::nullopt);
      add(compiled->read_by_host());
      total_.device_tallies |= compiled->needs_tallies();
    }
    return true;
  }

  void add_outputs_with(int Fix::*flag) {
    for (const Fix* fix : all_fixes(lmp_.modify)) {
      if (fix->*flag != 0) add_output(fix, Use::globals);
    }
  }

 private:
  // Which of a fix's outputs a reader may take.
  enum class Use { globals, atoms };

  void add_output(const Fix* fix, Use use) {
    if (fix == nullptr) return add_anything();
    if (use == Use::atoms && fix->peratom_flag + fix->local_flag != 0) {
      add(Access::of_owned_atoms());
      if (fix->scalar_flag + fix->vector_flag + fix->array_flag == 0) return;
    }
    if (const DeviceFix* ours = device_form(fix)) {
      for (const Compute* compute : ours->computes_of_output()) add_compute(compute);
      return;
    }
    const std::optional<Access> declared = declared_access(Reader::fix_output, fix->style);
    declared ? add(*declared) : add_anything();
  }

  void add_compute(const Compute* compute) {
    if (compute == nullptr || !seen_computes_.insert(compute).second) return;
    if (const auto* sample = dynamic_cast<const DeviceSample*>(compute)) {
      const std::optional<AtomQuantities> inputs = sample->inputs();
      if ((inputs || !falls_back_on_fields(*compute)) && add_sample(inputs)) return;
    } else if (const auto* temperature = dynamic_cast<const DeviceTemperature*>(compute)) {
      if (temperature->groups()) return;
      add(Access::of_owned_atoms());
    }
    const std::optional<Access> declared = declared_access(Reader::compute, compute->style);
    if (!declared) return add(Access::with_ghosts());
    add(*declared);
    add(inputs_of(*compute));
    // While the device leads, fix ave/chunk has such a compute assign no atom for the step.
    const auto* chunks = dynamic_cast<const ComputeChunkAtom*>(compute);
    if (chunks != nullptr && has_device_bins(*chunks)) add(Access::of_owned_atoms());
    if (typeid(*compute) == typeid(ComputePE)) add_outputs_with(&Fix::thermo_energy);
  }

  void add_region(const LAMMPS_NS::Region* region) {
    if (region == nullptr) return;
    add(Access::reading({field::position}));
    total_.sees_wrapping = true;
    // It has variables, or is made of regions that have.
    if (region->dynamic != 0 || region->varshape != 0) add_anything();
  }

  void add_variable(int index) {
    const char* style = variable_style(variables_, index);
    if (style == nullptr) return add_anything();
    if (!seen_variables_.insert(index).second) return;
    if (among(style, "format")) return add_variable(variable_definition(variables_, index));
    if (among(style, "atomfile")) return add(Access::of_owned_atoms());
    if (among(style, "index loop world universe uloop string getenv file timer internal")) return;
    if (!among(style, "equal vector atom")) return add_anything();
    for (const FormulaToken& token : tokens_of_formula(variable_definition(variables_, index)))
      add_token(token, bit_of_variable(index), among(style, "atom") ? Use::atoms : Use::globals);
  }
  void add_variable(const std::string& name) { add_variable(variables_.find(name.c_str())); }

  void add_token(const FormulaToken& token, std::optional<std::uint64_t> bit, Use use) {
    const std::string& word = token.word;
    const std::string prefix = word.substr(0, word.find('_') + 1);
    const std::string name = word.substr(prefix.size());
    if (picks_one_atom(token, prefix)) add(Access::of_owned_atoms());
    if (among(prefix, "c_ C_")) {
      add_compute(lmp_.modify->get_compute_by_id(name));
    } else if (among(prefix, "f_ F_")) {
      add_output(lmp_.modify->get_fix_by_id(name), prefix == "F_" ? Use::atoms : use);
    } else if (prefix == "v_") {
      add_variable(name);
    } else if (among(prefix, "i_ d_ i2_ d2_")) {
      add(Access::of_owned_atoms());
    } else if (token.names.empty()) {
      add_word(word);
    } else {
      add_call(token, bit);
    }
  }

  // As x[5] does, which takes LAMMPS's map of the atoms.
  bool picks_one_atom(const FormulaToken& token, const std::string& prefix) const {
    if (!token.indexed || among(prefix, "c_ f_")) return false;
    if (prefix != "v_") return true;
    const int index = variables_.find(token.word.c_str() + prefix.size());
    return index >= 0 && variables_.atomstyle(index) != 0;
  }

  void add_word(const std::string& word) {
    total_.sees_wrapping |= among(word, "x y z");
    if (among(word, "ecouple econserve")) add_outputs_with(&Fix::ecouple_flag);
    if (among(word, "temp ke pe etotal enthalpy econserve press pxx pyy pzz pxy pxz pyz")) {
      for (const Compute* compute : computes_of_keywords(lmp_)) add_compute(compute);
      return;
    }
    const std::optional<Access> declared = declared_access(Reader::formula_word, word);
    declared ? add(*declared) : add_anything();
  }

  void add_call(const FormulaToken& token, std::optional<std::uint64_t> bit) {
    const LAMMPS_NS::Region* region = lmp_.domain->get_region_by_id(token.names.back());
    total_.sees_wrapping |= region != nullptr || token.word == "bound";
    if (bit && device_call(lmp_, token)) {
      total_.formulas |= *bit;
      return;
    }
    add(declared_access(Reader::function_of_names, token.word).value_or(Access::of_owned_atoms()));
    add_region(region);
  }

  const LAMMPS& lmp_;
  Variable& variables_;
  Access total_ = Access::of_globals();
  std::set<const Compute*> seen_computes_;
  std::set<int> seen_variables_;
};

}  // namespace

Access access_of(const LAMMPS& lmp, const Inputs& inputs) {
  Survey survey(lmp);
  survey.add(inputs);
  return survey.total();
}

Access access_of_any_input(const LAMMPS& lmp) {
  for (const Compute* compute : all_computes(lmp.modify)) {
    if (declared_access(Reader::compute, compute->style)) continue;
    const auto* sample = dynamic_cast<const DeviceSample*>(compute);
    if (sample == nullptr || !sample->inputs()) return Access::with_ghosts();
  }
  return Access::of_owned_atoms();
}

Access access_of_thermo(const LAMMPS& lmp) {
  Survey survey(lmp);
  survey.add(inputs_of_thermo(lmp));
  for (const std::string& column : lmp.output->thermo->get_keywords()) {
    survey.add(declared_access(Reader::thermo_column, column).value_or(Access{}));
    if (among(column, "Ecouple Econserve")) survey.add_outputs_with(&Fix::ecouple_flag);
  }
  return survey.total();
}

// LateDumps holds back those that leave whole atoms on the device, so these may read only fields.
Access access_of_dump(const LAMMPS& lmp, int index) {
  const Output& output = *lmp.output;
  const Dump& dump = *output.dump[index];
  const std::optional<Access> declared = declared_access(Reader::dump, dump.style);
  if (!declared) return Access::with_ghosts();
  Survey survey(lmp);
  survey.add(*declared);
  Inputs inputs = inputs_of(dump);
  inputs.text = substitution(output.var_dump[index]);
  survey.add(inputs);
  const bool regular = output.mode_dump[index] == 0 && output.every_dump[index] > 0;
  if (!regular || !writes_unconditionally(dump)) survey.add(Access::of_owned_atoms());
  if (refreshes_compute(dump)) survey.add_anything();
  for (const std::string& column : columns_of(dump))
    survey.add(declared_access(Reader::dump_column, column).value_or(Access::of_owned_atoms()));
  return survey.total();
}

Access access_at_end_of_step(const LAMMPS& lmp, const Fix& fix) {
  if (const DeviceFix* ours = device_form(&fix)) return ours->access_when_yielding();
  const std::optional<Access> declared = declared_access(Reader::fix_at_end_of_step, fix.style);
  if (!declared) return Access::everything();
  std::optional<Inputs> inputs = inputs_of(fix);
  if (!inputs) return Access::with_ghosts();
  if (among(fix.style, "print")) inputs->text_bit = bit_of_print(lmp, fix);
  Survey survey(lmp);
  survey.add(*declared);
  const auto* chunks = dynamic_cast<const FixAveChunk*>(&fix);
  const auto sampled = chunks != nullptr ? chunk_inputs(lmp, *chunks) : histogram_inputs(fix);
  if ((chunks == nullptr && !sampled) || !survey.add_sample(sampled)) survey.add(*inputs);
  return survey.total();
}

Access access_of_sample(const LAMMPS& lmp, const std::optional<AtomQuantities>& quantities) {
  Survey survey(lmp);
  if (!survey.add_sample(quantities)) survey.add_anything();
  return survey.total();
}

}  // namespace tessera
