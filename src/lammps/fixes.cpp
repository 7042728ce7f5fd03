#include "src/lammps/fixes.h"

#include "arg_info.h"
#include "fix_atom_swap.h"
#include "fix_ave_atom.h"
#include "fix_ave_chunk.h"
#include "fix_ave_correlate.h"
#include "fix_ave_histo.h"
#include "fix_ave_time.h"
#include "fix_charge_regulation.h"
#include "fix_deposit.h"
#include "fix_evaporate.h"
#include "fix_gcmc.h"
#include "fix_halt.h"
#include "fix_indent.h"
#include "fix_mol_swap.h"
#include "fix_print.h"
#include "fix_temp_csvr.h"
#include "fix_widom.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

template <class Values>
Inputs inputs_among(const Values& values) {
  Inputs inputs;
  for (const auto& value : values) {
    if (value.which == ArgInfo::COMPUTE) inputs.computes.push_back(value.val.c);
    if (value.which == ArgInfo::FIX) inputs.fixes.push_back(value.val.f);
    if (value.which == ArgInfo::VARIABLE) inputs.variables.push_back(value.val.v);
  }
  return inputs;
}

}  // namespace

std::optional<Inputs> inputs_of(const Fix& fix) {
  if (const auto* time = dynamic_cast<const FixAveTime*>(&fix)) return inputs_among(time->values);
  if (const auto* pairs = dynamic_cast<const FixAveCorrelate*>(&fix))
    return inputs_among(pairs->values);
  if (const auto* print = dynamic_cast<const FixPrint*>(&fix))
    return Inputs{{}, {}, {}, substitution(print->var_print) + print->text};
  const auto* halt = dynamic_cast<const FixHalt*>(&fix);
  if (halt == nullptr || halt->idvar == nullptr) return std::nullopt;
  return Inputs{{}, {}, {}, substitution(halt->idvar)};
}

const bigint* next_step_of(const Fix& fix) {
  if (const auto* time = dynamic_cast<const FixAveTime*>(&fix)) return &time->nvalid;
  if (const auto* pairs = dynamic_cast<const FixAveCorrelate*>(&fix)) return &pairs->nvalid;
  if (const auto* atoms = dynamic_cast<const FixAveAtom*>(&fix)) return &atoms->nvalid;
  if (const auto* chunks = dynamic_cast<const FixAveChunk*>(&fix)) return &chunks->nvalid;
  if (const auto* histogram = dynamic_cast<const FixAveHisto*>(&fix)) return &histogram->nvalid;
  const auto* print = dynamic_cast<const FixPrint*>(&fix);
  return print != nullptr ? &print->next_print : nullptr;
}

// By name, since a LAMMPS without these classes could not cast to them.
std::optional<int> exchange_interval(const Fix& fix) {
  const std::string style = fix.style;
  if (style == "atom/swap") return static_cast<const FixAtomSwap&>(fix).nevery;
  if (style == "charge/regulation") return static_cast<const FixChargeRegulation&>(fix).nevery;
  if (style == "deposit") return static_cast<const FixDeposit&>(fix).nfreq;
  if (style == "evaporate") return static_cast<const FixEvaporate&>(fix).nevery;
  if (style == "gcmc") return static_cast<const FixGCMC&>(fix).nevery;
  if (style == "mol/swap") return static_cast<const FixMolSwap&>(fix).nevery;
  if (style == "widom") return static_cast<const FixWidom&>(fix).nevery;
  return std::nullopt;
}

IndentMembers members_of_indent(const Fix& indent) {
  auto& fix = static_cast<FixIndent&>(const_cast<Fix&>(indent));
  return {fix.istyle,
          fix.cdim,
          fix.side,
          fix.planeside,
          fix.k,
          fix.indenter,
          &fix.indenter_flag,
          {&fix.xvalue, &fix.yvalue, &fix.zvalue, &fix.rvalue, &fix.pvalue},
          {fix.xstr, fix.ystr, fix.zstr, fix.rstr, fix.pstr}};
}

CsvrMembers members_of_csvr(const Fix& csvr) {
  auto& fix = static_cast<FixTempCSVR&>(const_cast<Fix&>(csvr));
  return {fix.temperature, fix.tstr, fix.t_start, fix.t_stop, fix.t_period, fix.energy, fix.random};
}

double sum_of_squared_noises(Fix& csvr, int count) {
  return static_cast<FixTempCSVR&>(csvr).sumnoises(count);
}

}  // namespace tessera
