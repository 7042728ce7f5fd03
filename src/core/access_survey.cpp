#include "src/core/access_survey.h"

#include <typeinfo>

#include "compute_pe.h"
#include "modify.h"
#include "output.h"
#include "src/core/access_table.h"
#include "src/core/device_compute.h"
#include "src/core/device_fix.h"
#include "src/core/formula/compiled_variables.h"
#include "src/core/formulas.h"
#include "src/lammps/chunk_averages.h"
#include "src/lammps/dumps.h"
#include "src/lammps/fixes.h"
#include "src/lammps/pressure.h"
#include "thermo.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS;

// A reader of whole atoms may also invoke any compute, and so gets what those need.
Access look_up(const LAMMPS& lmp, Reader kind, const std::string& name) {
  const Access access = declared_access(kind, name).value_or(Access::of_owned_atoms());
  return access.whole_atoms ? access_of_any_input(lmp) : access;
}

Access access_of_output(const LAMMPS& lmp, const Fix* fix) {
  if (const DeviceFix* ours = device_form(fix)) {
    Inputs inputs;
    inputs.computes = ours->computes_of_output();
    return Access::of_globals() | access_of(lmp, inputs);
  }
  return look_up(lmp, Reader::fix_output, fix != nullptr ? fix->style : "unknown");
}

Access access_of_compute(const LAMMPS& lmp, const Compute* compute) {
  Access access = Access::of_globals();
  if (compute == nullptr) return access;
  if (const auto* sample = dynamic_cast<const DeviceSample*>(compute))
    return access_of_sample(lmp, sample->inputs());
  if (const auto* temperature = dynamic_cast<const DeviceTemperature*>(compute))
    return temperature->groups() ? access : access_of_any_input(lmp);
  if (typeid(*compute) == typeid(ComputePressure))
    return access_of_compute(lmp, temperature_of(static_cast<const ComputePressure&>(*compute)));
  if (typeid(*compute) != typeid(ComputePE)) return look_up(lmp, Reader::compute, compute->style);
  for (const Fix* fix : lmp.modify->get_fix_list()) {
    if (fix->energy_global_flag != 0 && fix->thermo_energy != 0)
      access |= access_of_output(lmp, fix);
  }
  return access;
}

Access access_of_words(const LAMMPS& lmp, const FormulaWords& words) {
  if (!words) return access_of_any_input(lmp);
  Access access = Access::of_globals();
  for (const std::string& word : *words) {
    if (word.rfind("c_", 0) == 0) {
      access |= access_of_compute(lmp, lmp.modify->get_compute_by_id(word.substr(2)));
    } else if (word.rfind("f_", 0) == 0) {
      access |= access_of_output(lmp, lmp.modify->get_fix_by_id(word.substr(2)));
    } else if (among(word, "temp ke pe etotal enthalpy econserve press pxx pyy pzz pxy pxz pyz")) {
      for (const Compute* compute : computes_of_keywords(lmp))
        access |= access_of_compute(lmp, compute);
    } else {
      access |= look_up(lmp, Reader::formula_word, word);
    }
  }
  return access;
}

}  // namespace

Access access_of(const LAMMPS& lmp, const Inputs& inputs) {
  Access access = access_of_words(lmp, words_of_text(lmp, inputs.text));
  for (const Compute* compute : inputs.computes) access |= access_of_compute(lmp, compute);
  for (const Fix* fix : inputs.fixes) access |= access_of_output(lmp, fix);
  for (const int variable : inputs.variables)
    access |= access_of_words(lmp, words_of_variable(lmp, variable));
  return access;
}

Access access_of_sample(const LAMMPS& lmp, const std::optional<AtomQuantities>& quantities) {
  if (!quantities) return access_of_any_input(lmp);
  Access access = Access::of_globals();
  for (const AtomQuantity& quantity : *quantities) {
    access.device_tallies |= quantity.compute != nullptr;
    if (quantity.variable.empty()) continue;
    const auto compiled = CompiledVariables::compile(lmp, {quantity.variable.c_str()});
    if (!compiled) return access_of_any_input(lmp);
    access |= access_of(lmp, compiled->read_by_host());
    access.device_tallies |= compiled->needs_tallies();
  }
  return access;
}

Access access_of_any_input(const LAMMPS& lmp) {
  for (const Compute* compute : lmp.modify->get_compute_list()) {
    if (!declared_access(Reader::compute, compute->style)) return Access::with_ghosts();
  }
  return Access::of_owned_atoms();
}

Access access_of_thermo(const LAMMPS& lmp) {
  Access access = access_of(lmp, inputs_of_thermo(lmp));
  for (const std::string& column : lmp.output->thermo->get_keywords()) {
    if (declared_access(Reader::thermo_column, column))
      access |= look_up(lmp, Reader::thermo_column, column);
  }
  return access;
}

Access access_of_dump(const LAMMPS& lmp, int index) {
  const Output& output = *lmp.output;
  const Dump& dump = *output.dump[index];
  Access access = declared_access(Reader::dump, dump.style).value_or(Access::with_ghosts());
  const bool regular = output.mode_dump[index] == 0 && output.every_dump[index] > 0;
  if (!regular || !writes_unconditionally(dump)) access |= access_of_any_input(lmp);
  for (const std::string& column : columns_of(dump))
    access |= look_up(lmp, Reader::dump_column, column);
  return access;
}

Access access_at_end_of_step(const LAMMPS& lmp, const Fix& fix) {
  if (const DeviceFix* ours = device_form(&fix)) return ours->access_when_yielding();
  const std::optional<Access> declared = declared_access(Reader::fix_at_end_of_step, fix.style);
  if (!declared) return Access::everything();
  if (declared->whole_atoms) return access_of_any_input(lmp);
  if (const auto* chunks = dynamic_cast<const FixAveChunk*>(&fix))
    return access_of_sample(lmp, chunk_inputs(lmp, *chunks));
  const std::optional<Inputs> inputs = inputs_of(fix);
  return *declared | (inputs ? access_of(lmp, *inputs) : Access::with_ghosts());
}

}  // namespace tessera
