#include "step/host_visits.h"

#include <algorithm>

#include "arg_info.h"
#include "compute.h"
#include "dump.h"
#include "fix/device_fix.h"
#include "fix_ave_atom.h"
#include "fix_ave_chunk.h"
#include "fix_ave_correlate.h"
#include "fix_ave_histo.h"
#include "fix_ave_time.h"
#include "fix_halt.h"
#include "fix_print.h"
#include "modify.h"
#include "output.h"
#include "plugin/private_members.h"
#include "step/global_values.h"

namespace tessera {

using namespace LAMMPS_NS;

struct TimeNext {
  friend auto member(TimeNext);
};
struct TimeValues {
  friend auto member(TimeValues);
};
struct CorrelateNext {
  friend auto member(CorrelateNext);
};
struct CorrelateValues {
  friend auto member(CorrelateValues);
};
struct AtomNext {
  friend auto member(AtomNext);
};
struct ChunkNext {
  friend auto member(ChunkNext);
};
struct HistogramNext {
  friend auto member(HistogramNext);
};
struct PrintNext {
  friend auto member(PrintNext);
};
struct PrintText {
  friend auto member(PrintText);
};
struct PrintSchedule {
  friend auto member(PrintSchedule);
};
struct HaltVariable {
  friend auto member(HaltVariable);
};
template struct Expose<TimeNext, &FixAveTime::nvalid>;
template struct Expose<TimeValues, &FixAveTime::values>;
template struct Expose<CorrelateNext, &FixAveCorrelate::nvalid>;
template struct Expose<CorrelateValues, &FixAveCorrelate::values>;
template struct Expose<AtomNext, &FixAveAtom::nvalid>;
template struct Expose<ChunkNext, &FixAveChunk::nvalid>;
template struct Expose<HistogramNext, &FixAveHisto::nvalid>;
template struct Expose<PrintNext, &FixPrint::next_print>;
template struct Expose<PrintText, &FixPrint::text>;
template struct Expose<PrintSchedule, &FixPrint::var_print>;
template struct Expose<HaltVariable, &FixHalt::idvar>;

namespace {

template <class Values>
bool all_global(GlobalValues& global, const Values& values) {
  return std::all_of(values.begin(), values.end(), [&](const auto& value) {
    if (value.which == ArgInfo::COMPUTE) return global.compute(value.val.c);
    if (value.which == ArgInfo::FIX) return global.fix(value.val.f);
    return global.variable(value.val.v);
  });
}

bool reads_only_owned_atoms(const Compute* compute) {
  const std::string style = compute->style;
  return style == "temp" || style == "temp/asphere" || style == "pressure" || style == "pe";
}

bool reads_only_owned_atoms(const Dump* dump) {
  const std::string style = dump->style;
  const std::string family = style.substr(0, style.find('/'));
  return family == "atom" || family == "custom" || family == "xyz" || family == "dcd" ||
         family == "xtc";
}

}  // namespace

void HostVisits::survey(LAMMPS* lmp) {
  lmp_ = lmp;
  const auto owned_only = [](const auto& items) {
    return std::all_of(items.begin(), items.end(),
                       [](auto* item) { return reads_only_owned_atoms(item); });
  };
  for_atoms_ = owned_only(lmp->modify->get_compute_list()) ? Visit::atoms : Visit::ghosts;
  dump_ = owned_only(lmp->output->get_dump_list()) ? for_atoms_ : Visit::ghosts;
  thermo_ = GlobalValues(lmp).thermo_output() ? Visit::numbers : for_atoms_;

  watchers_.clear();
  for (int index = 0; index < lmp->modify->nfix; ++index) {
    Fix* fix = lmp->modify->fix[index];
    if ((lmp->modify->fmask[index] & FixConst::END_OF_STEP) == 0) continue;
    if (dynamic_cast<DeviceFix*>(fix) == nullptr) watchers_.push_back(watch(fix));
  }
}

HostVisits::Watcher HostVisits::watch(Fix* fix) const {
  GlobalValues global(lmp_);
  const auto reading = [&](bool globals) { return globals ? Visit::numbers : for_atoms_; };
  const auto global_variable = [&](const char* name) {
    return global.text(fmt::format("${{{}}}", name));
  };
  if (auto* time = dynamic_cast<FixAveTime*>(fix)) {
    return {fix, reading(all_global(global, time->*member(TimeValues{}))),
            &(time->*member(TimeNext{}))};
  }
  if (auto* correlate = dynamic_cast<FixAveCorrelate*>(fix)) {
    return {fix, reading(all_global(global, correlate->*member(CorrelateValues{}))),
            &(correlate->*member(CorrelateNext{}))};
  }
  if (auto* print = dynamic_cast<FixPrint*>(fix)) {
    const char* schedule = print->*member(PrintSchedule{});
    return {fix,
            reading(global.text(print->*member(PrintText{})) &&
                    (schedule == nullptr || global_variable(schedule))),
            &(print->*member(PrintNext{}))};
  }
  if (auto* halt = dynamic_cast<FixHalt*>(fix)) {
    const char* variable = halt->*member(HaltVariable{});
    return {fix, variable != nullptr ? reading(global_variable(variable)) : Visit::ghosts, nullptr};
  }
  if (auto* atom = dynamic_cast<FixAveAtom*>(fix))
    return {fix, for_atoms_, &(atom->*member(AtomNext{}))};
  if (auto* chunk = dynamic_cast<FixAveChunk*>(fix))
    return {fix, for_atoms_, &(chunk->*member(ChunkNext{}))};
  if (auto* histogram = dynamic_cast<FixAveHisto*>(fix)) {
    return {fix, for_atoms_, &(histogram->*member(HistogramNext{}))};
  }
  return {fix, Visit::control, nullptr};
}

Visit HostVisits::on(bigint step) const {
  const Output& output = *lmp_->output;
  Visit visit = Visit::none;
  if (step == output.next) {
    visit = Visit::numbers;
    if (step == output.next_thermo) visit = thermo_;
    if (step == output.next_dump_any) visit = std::max(visit, dump_);
    if (step == output.next_restart) visit = Visit::ghosts;
  }
  for (const Watcher& watcher : watchers_) {
    const bool due = step % watcher.fix->nevery == 0 &&
                     (watcher.next_step == nullptr || *watcher.next_step == step);
    if (due) visit = std::max(visit, watcher.visit);
  }
  return visit;
}

void HostVisits::run_end_of_step_fixes(bigint step) const {
  for (const Watcher& watcher : watchers_) {
    if (step % watcher.fix->nevery == 0) watcher.fix->end_of_step();
  }
}

}  // namespace tessera
