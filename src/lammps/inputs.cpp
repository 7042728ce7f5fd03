// Styles are told by name, since a LAMMPS without some of these classes could not cast to them.
#include "src/lammps/inputs.h"

#include "arg_info.h"
#include "compute_chunk.h"
#include "compute_chunk_atom.h"
#include "compute_chunk_spread_atom.h"
#include "compute_global_atom.h"
#include "compute_gyration_shape.h"
#include "compute_gyration_shape_chunk.h"
#include "compute_reduce.h"
#include "compute_reduce_chunk.h"
#include "compute_slice.h"
#include "compute_stress_atom.h"
#include "compute_temp_asphere.h"
#include "compute_temp_chunk.h"
#include "compute_temp_deform.h"
#include "compute_temp_sphere.h"
#include "domain.h"
#include "dump_custom.h"
#include "fix_ave_atom.h"
#include "fix_ave_chunk.h"
#include "fix_ave_correlate.h"
#include "fix_ave_correlate_long.h"
#include "fix_ave_histo.h"
#include "fix_ave_time.h"
#include "fix_controller.h"
#include "fix_halt.h"
#include "fix_print.h"
#include "fix_vector.h"
#include "input.h"
#include "output.h"
#include "src/lammps/computes.h"
#include "src/lammps/enums.h"
#include "src/lammps/pressure.h"
#include "src/lammps/version.h"
#include "thermo.h"

#if __has_include("fix_ave_moments.h")
#include "fix_ave_moments.h"
#endif

namespace tessera {

using namespace LAMMPS_NS;

namespace {

// `kind` is one of ArgInfo's, and says which of the last three counts.
void add(Inputs& inputs, int kind, Compute* const& compute, Fix* const& fix, const int& variable) {
  if (kind == ArgInfo::COMPUTE) inputs.computes.push_back(compute);
  if (kind == ArgInfo::FIX) inputs.fixes.push_back(fix);
  if (kind == ArgInfo::VARIABLE) inputs.variables.push_back(variable);
  if (kind == ArgInfo::X) inputs.fields = inputs.fields | FieldSet{field::position};
  if (kind == ArgInfo::V) inputs.fields = inputs.fields | FieldSet{field::velocity};
  if (kind == ArgInfo::F) inputs.fields = inputs.fields | FieldSet{field::force};
}

template <class Value>
void add(Inputs& inputs, const Value& value) {
  add(inputs, value.which, value.val.c, value.val.f, value.val.v);
}

// For the classes that keep their inputs in `values`.
template <class Style, class Base>
Inputs values_of(const Base& reader) {
  Inputs inputs;
  for (const auto& value : static_cast<const Style&>(reader).values) add(inputs, value);
  return inputs;
}

Inputs per_atom(Inputs inputs) {
  inputs.per_atom = true;
  return inputs;
}

Inputs biased_by(const Compute* temperature) {
  Inputs inputs;
  inputs.bias = temperature;
  return inputs;
}

std::optional<Inputs> inputs_of_halt(const FixHalt& halt) {
  if (halt.attribute == lammps_enum::longest_bond) return std::nullopt;
  return Inputs{{}, {}, {}, substitution(halt.idvar)};
}

Inputs inputs_of_chunks(const ComputeChunkAtom& chunks) {
  Inputs inputs;
  add(inputs, chunks.which, chunks.cchunk, chunks.fchunk, chunks.vchunk);
  if (chunks.binflag != 0) inputs.fields = {field::position};
  if (chunks.regionflag != 0) inputs.region = chunks.region;
  return per_atom(inputs);
}

Inputs inputs_by_chunk(const ComputeChunk& compute) {
  Inputs inputs;
  if (among(compute.style, "reduce/chunk"))
    inputs = per_atom(values_of<ComputeReduceChunk>(compute));
  if (among(compute.style, "temp/chunk")) {
    const auto& temperature = static_cast<const ComputeTempChunk&>(compute);
    if (temperature.biasflag != 0) inputs.bias = temperature.tbias;
  }
  inputs.computes.push_back(compute.cchunk);
  return inputs;
}

Inputs inputs_of_spread(const ComputeChunkSpreadAtom& spread) {
  Inputs inputs{{spread.cchunk}};
  for (const auto& value : spread.values) add(inputs, value.which, value.val.c, value.val.f, -1);
  return inputs;
}

// Nothing but a bias, for the styles that may have one.
Inputs bias_of(const Compute& compute) {
  const std::string style = compute.style;
  if (style == "stress/atom") {
    const auto& stress = static_cast<const ComputeStressAtom&>(compute);
    return biased_by(stress.biasflag != 0 ? stress.temperature : nullptr);
  }
  if (style == "temp/deform")
    return biased_by(inner_temperature(static_cast<const ComputeTempDeform&>(compute)));
  if (compute.tempbias == 0) return {};
  if (style == "temp/sphere")
    return biased_by(static_cast<const ComputeTempSphere&>(compute).tbias);
  if (style == "temp/asphere")
    return biased_by(static_cast<const ComputeTempAsphere&>(compute).tbias);
  return {};
}

}  // namespace

std::string substitution(const char* variable) {
  return variable != nullptr ? fmt::format("${{{}}}", variable) : "";
}

Inputs inputs_of_thermo(const LAMMPS& lmp) {
  const Thermo& thermo = *lmp.output->thermo;
  return {{thermo.computes, thermo.computes + thermo.ncompute},
          {thermo.fixes, thermo.fixes + thermo.nfix},
          {thermo.variables, thermo.variables + thermo.nvariable},
          substitution(lmp.output->var_thermo)};
}

std::array<const Compute*, 3> computes_of_keywords(const LAMMPS& lmp) {
  const Thermo& thermo = *lmp.output->thermo;
  return {thermo.temperature, thermo.pressure, thermo.pe};
}

std::optional<Inputs> inputs_of(const Fix& fix) {
  const std::string style = fix.style;
  if (style == "ave/time") return values_of<FixAveTime>(fix);
  if (style == "ave/correlate") return values_of<FixAveCorrelate>(fix);
  if (style == "ave/correlate/long") return values_of<FixAveCorrelateLong>(fix);
#if __has_include("fix_ave_moments.h")
  if (style == "ave/moments") return values_of<FixAveMoments>(fix);
#endif
  if (style == "vector") return values_of<FixVector>(fix);
  if (style == "ave/atom") return per_atom(values_of<FixAveAtom>(fix));
  if (style == "halt") return inputs_of_halt(static_cast<const FixHalt&>(fix));
  if (style == "print") {
    const auto& print = static_cast<const FixPrint&>(fix);
    return Inputs{{}, {}, {}, substitution(print.var_print) + print.text};
  }
  Inputs inputs;
  if (style == "controller") {
    const auto& controller = static_cast<const FixController&>(fix);
    add(inputs, controller.pvwhich, controller.pcompute, controller.pfix, controller.pvar);
  } else if (among(style, "ave/histo ave/histo/weight")) {
    inputs = values_of<FixAveHisto>(fix);
    inputs.per_atom = static_cast<const FixAveHisto&>(fix).kind != lammps_enum::global_values;
  } else if (style == "ave/chunk") {
    const auto& average = static_cast<const FixAveChunk&>(fix);
    inputs = per_atom(values_of<FixAveChunk>(fix));
    inputs.computes.push_back(average.cchunk);
    if (average.biasflag != 0) inputs.bias = average.tbias;
  } else {
    return std::nullopt;
  }
  return inputs;
}

Inputs inputs_of(const Compute& compute) {
  const std::string style = compute.style;
  if (const auto* by_chunk = dynamic_cast<const ComputeChunk*>(&compute))
    return inputs_by_chunk(*by_chunk);
  if (style == "chunk/atom") return inputs_of_chunks(static_cast<const ComputeChunkAtom&>(compute));
  if (style == "chunk/spread/atom")
    return inputs_of_spread(static_cast<const ComputeChunkSpreadAtom&>(compute));
  if (style == "slice") return values_of<ComputeSlice>(compute);
  if (style == "pressure") return {{temperature_of(static_cast<const ComputePressure&>(compute))}};
  if (style == "gyration/shape")
    return {{static_cast<const ComputeGyrationShape&>(compute).c_gyration}};
  if (style == "gyration/shape/chunk")
    return {{static_cast<const ComputeGyrationShapeChunk&>(compute).c_gyration_chunk}};

  Inputs inputs = bias_of(compute);
  if (style == "temp/region") {
    inputs.region = region_of(compute);
  } else if (style == "heat/flux") {
    for (const Compute* part : parts_of_flux(compute)) inputs.computes.push_back(part);
  } else if (among(style, "reduce reduce/region")) {
    inputs = per_atom(values_of<ComputeReduce>(compute));
    if (style != "reduce") inputs.region = static_cast<const ComputeReduce&>(compute).region;
  } else if (style == "global/atom") {
    inputs = per_atom(values_of<ComputeGlobalAtom>(compute));
    add(inputs, static_cast<const ComputeGlobalAtom&>(compute).reference);
  }
  return inputs;
}

Inputs inputs_of(const Dump& dump) {
  Inputs inputs;
  if (const auto* custom = dynamic_cast<const DumpCustom*>(&dump)) {
    inputs = {{custom->compute, custom->compute + custom->ncompute},
              {custom->fix, custom->fix + custom->nfix},
              {custom->variable, custom->variable + custom->nvariable}};
    if (custom->idregion != nullptr)
      inputs.region = dump.domain->get_region_by_id(custom->idregion);
  }
  if (dump.skipflag != 0) inputs.variables.push_back(dump.skipindex);
  if (dump.pbcflag != 0) inputs.fields = {field::position};
  return per_atom(inputs);
}

char*& line_of_print(Fix& print, std::size_t length) {
  auto& fix = static_cast<FixPrint&>(print);
  const int size = static_cast<int>(length) + 1;
  if (size > fix.maxcopy) fix.input->reallocate(fix.copy, fix.maxcopy, size);
  return fix.text;
}

}  // namespace tessera
