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
#include "step/among.h"
#include "step/chunk_averages.h"
#include "step/dumps.h"
#include "step/global_values.h"

namespace tessera {

using namespace LAMMPS_NS;

TESSERA_EXPOSE(TimeNext, FixAveTime::nvalid);
TESSERA_EXPOSE(TimeValues, FixAveTime::values);
TESSERA_EXPOSE(CorrelateNext, FixAveCorrelate::nvalid);
TESSERA_EXPOSE(CorrelateValues, FixAveCorrelate::values);
TESSERA_EXPOSE(AtomNext, FixAveAtom::nvalid);
TESSERA_EXPOSE(ChunkNext, FixAveChunk::nvalid);
TESSERA_EXPOSE(HistogramNext, FixAveHisto::nvalid);
TESSERA_EXPOSE(PrintNext, FixPrint::next_print);
TESSERA_EXPOSE(PrintText, FixPrint::text);
TESSERA_EXPOSE(PrintSchedule, FixPrint::var_print);
TESSERA_EXPOSE(HaltVariable, FixHalt::idvar);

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
  return among(compute->style,
               "temp temp/asphere temp/partial temp/com temp/region temp/deform pressure pe ke "
               "ke/atom pe/atom stress/atom heat/flux msd vacf com reduce chunk/atom");
}

bool reads_only_owned_atoms(const Dump* dump) {
  const std::string style = dump->style;
  return among(style.substr(0, style.find('/')), "atom custom xyz dcd xtc");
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
  GlobalValues columns(lmp);
  thermo_ = reading(columns, columns.thermo_output());
  dump_fields_.clear();
  for (int dump = 0; dump < lmp->output->ndump; ++dump) {
    dump_fields_.push_back(fields_of_dump(*lmp, dump));
  }

  watchers_.clear();
  for (int index = 0; index < lmp->modify->nfix; ++index) {
    Fix* fix = lmp->modify->fix[index];
    if ((lmp->modify->fmask[index] & FixConst::END_OF_STEP) == 0) continue;
    watchers_.push_back(watch(fix));
  }
}

Visit HostVisits::reading(const GlobalValues& values, bool all_global) const {
  if (!all_global) return for_atoms_;
  return values.met_tallies() ? Visit::tallies : Visit::numbers;
}

HostVisits::Watcher HostVisits::watch(Fix* fix) const {
  GlobalValues global(lmp_);
  const auto reading = [&](bool globals) { return this->reading(global, globals); };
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
  if (auto* chunk = dynamic_cast<FixAveChunk*>(fix)) {
    return {fix, reading(global.sampled(chunk_inputs(*lmp_, *chunk))),
            &(chunk->*member(ChunkNext{}))};
  }
  if (auto* histogram = dynamic_cast<FixAveHisto*>(fix)) {
    return {fix, for_atoms_, &(histogram->*member(HistogramNext{}))};
  }
  return {fix, Visit::control, nullptr, dynamic_cast<DeviceFix*>(fix)};
}

bool HostVisits::Watcher::due(bigint step) const {
  return step % std::max(fix->nevery, 1) == 0 && (next_step == nullptr || *next_step == step);
}

Visit HostVisits::on(bigint step) {
  const Output& output = *lmp_->output;
  Visit visit = Visit::none;
  if (step == output.next) {
    visit = Visit::numbers;
    if (step == output.next_thermo) visit = thermo_;
    for (int dump = 0; dump < output.ndump; ++dump) {
      if (step == output.next_dump[dump] && !dump_fields_[dump]) visit = std::max(visit, dump_);
    }
    if (step == output.next_restart) visit = Visit::ghosts;
  }
  HostTurns earlier = HostTurns::none;
  for (Watcher& watcher : watchers_) {
    if (!watcher.due(step)) continue;
    if (watcher.on_device != nullptr) {
      if (!watcher.on_device->yield_end_of_step(step, earlier)) continue;
      watcher.last_yielded = step;
    }
    earlier =
        std::max(earlier, watcher.visit == Visit::control ? HostTurns::write : HostTurns::read);
    visit = std::max(visit, watcher.visit);
  }
  return visit;
}

std::set<AtomStore::Field> HostVisits::dumped_fields(bigint step) const {
  std::set<AtomStore::Field> fields;
  for (int dump = 0; dump < lmp_->output->ndump; ++dump) {
    if (step != lmp_->output->next_dump[dump]) continue;
    fields.insert(dump_fields_[dump]->begin(), dump_fields_[dump]->end());
  }
  return fields;
}

void HostVisits::run_end_of_step_fixes(bigint step, Sampling* sampling) const {
  for (const Watcher& watcher : watchers_) {
    if (!watcher.due(step)) continue;
    if (watcher.on_device != nullptr && watcher.last_yielded != step) {
      watcher.on_device->pass_end_of_step();
      continue;
    }
    auto* chunks = dynamic_cast<FixAveChunk*>(watcher.fix);
    if (chunks != nullptr && sampling != nullptr) {
      average_chunks(lmp_, *chunks, *sampling);
    } else {
      watcher.fix->end_of_step();
    }
  }
}

bool HostVisits::has_unknown_fix() const {
  return std::any_of(watchers_.begin(), watchers_.end(), [](const Watcher& watcher) {
    return watcher.visit == Visit::control && watcher.on_device == nullptr;
  });
}

std::vector<std::string> HostVisits::readers_of_atoms() const {
  std::vector<std::string> readers;
  if (thermo_ >= Visit::atoms) readers.emplace_back("thermo output");
  for (int index = 0; index < lmp_->output->ndump; ++index) {
    const Dump& dump = *lmp_->output->dump[index];
    if (!dump_fields_[index]) readers.push_back(fmt::format("dump {} {}", dump.id, dump.style));
  }
  for (const Watcher& watcher : watchers_) {
    const bool on_device = watcher.on_device != nullptr;
    if (on_device ? !watcher.last_yielded : watcher.visit < Visit::atoms) continue;
    readers.push_back(fmt::format("fix {} {}{}", watcher.fix->id, watcher.fix->style,
                                  on_device ? ", whose turn the host takes" : ""));
  }
  return readers;
}

}  // namespace tessera
