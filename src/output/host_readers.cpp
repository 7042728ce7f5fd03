#include "src/output/host_readers.h"

#include <algorithm>

#include "output.h"
#include "src/core/access_survey.h"
#include "src/lammps/chunk_averages.h"
#include "src/lammps/fixes.h"
#include "src/lammps/histograms.h"
#include "src/lammps/touched_atoms.h"
#include "src/output/text_dump.h"

namespace tessera {

using namespace LAMMPS_NS;

bool HostReaders::EndOfStepFix::due(bigint step) const {
  return step % std::max(fix->nevery, 1) == 0 && (next_step == nullptr || *next_step == step) &&
         !(declared && idles_at_end_of_step(*fix));
}

void HostReaders::survey(LAMMPS* lmp, HostCosts& costs) {
  std::unique_ptr<Histogram> histogram = std::move(histogram_);
  *this = {};
  histogram_ = std::move(histogram);
  lmp_ = lmp;
  costs_ = &costs;
  any_input_ = access_of_any_input(*lmp);
  thermo_ = writer("thermo output", access_of_thermo(*lmp));
  restart_ = {Access::with_ghosts(), costs.enter("restart", "use it less often")};
  for (int index = 0; index < lmp->output->ndump; ++index) {
    Dump* dump = lmp->output->dump[index];
    Access access = access_of_dump(*lmp, index);
    if (auto* text = dynamic_cast<TextDump*>(dump)) access = text->plan_rows(index, access);
    dumps_.push_back(writer(fmt::format("dump {} {}", dump->id, dump->style), access));
  }
  for (int index = 0; index < lmp->modify->nfix; ++index) {
    if (!minimizes(*lmp) && (lmp->modify->fmask[index] & FixConst::END_OF_STEP) != 0)
      fixes_.push_back(entry_for(lmp->modify->fix[index]));
  }
}

HostReaders::EndOfStepFix HostReaders::entry_for(Fix* fix) {
  EndOfStepFix entry{fix, access_at_end_of_step(*lmp_, *fix), next_step_of(*fix), device_form(fix)};
  std::string cure = cure_for_reader(entry.access);
  if (entry.on_device == nullptr && declared_fix_access(fix->style))
    entry.access = entry.declared.emplace(lmp_, fix).access();
  if (!entry.access.writes.empty()) {
    // What comes after the fix cannot then sum on the device.
    entry.access |= Access::of_owned_atoms();
    cure = entry.on_device != nullptr ? "define it before the host's fixes that end a step"
                                      : HostFix(lmp_, fix).cure();
  }
  entry.command = costs_->enter(command_of(*fix), cure);
  return entry;
}

Access HostReaders::access_on(bigint step) {
  const Output& output = *lmp_->output;
  Access access;
  if (step == output.next) {
    access = step == output.next_thermo ? thermo_.access : Access::of_globals();
    for (int dump = 0; dump < output.ndump; ++dump) {
      if (step == output.next_dump[dump]) access |= dumps_[dump].access;
    }
    if (step == output.next_restart) access |= restart_.access;
  }
  EarlierFixes earlier = EarlierFixes::none;
  for (EndOfStepFix& entry : fixes_) {
    if (!entry.due(step)) continue;
    if (entry.on_device != nullptr) {
      if (!entry.on_device->yield_end_of_step(step, earlier)) continue;
      entry.last_yielded = step;
    }
    earlier =
        std::max(earlier, entry.access.writes.empty() ? EarlierFixes::read : EarlierFixes::write);
    access |= entry.access;
  }
  return access;
}

void HostReaders::run_end_of_step_fixes(bigint step, Context& context) {
  for (EndOfStepFix& entry : fixes_) {
    if (!entry.due(step)) continue;
    if (entry.on_device != nullptr && entry.last_yielded != step) {
      entry.on_device->pass_end_of_step();
      continue;
    }
    costs_->involve(entry.command, entry.access, step);
    costs_->time(entry.command, [&] { run(entry, context); });
  }
}

void HostReaders::run(EndOfStepFix& entry, Context& context) {
  if (entry.declared) return entry.declared->call(context, [&] { entry.fix->end_of_step(); });
  Fix& fix = *entry.fix;
  if (!context.atoms.device_leads()) return fix.end_of_step();
  Sampling& sampling = context.sampling;
  const auto values_of = [&](const AtomQuantities& quantities) {
    return sampling.values_of(quantities, fix.groupbit);
  };
  if (auto* chunks = dynamic_cast<FixAveChunk*>(&fix))
    return average_chunks(lmp_, *chunks, sampling.bin_sums, values_of);
  const std::optional<AtomQuantities> binned = histogram_inputs(fix);
  if (!binned) return fix.end_of_step();
  if (!histogram_) histogram_ = std::make_unique<Histogram>(context.system);
  average_histogram(fix, *histogram_, sampling.sampler, [&] { return values_of(*binned); });
}

void HostReaders::charge_output(bigint step) {
  const Output& output = *lmp_->output;
  const auto charge = [&](const Writer& writer, bigint next) {
    if (next == step) costs_->involve(writer.command, writer.access, step);
  };
  charge(thermo_, output.next_thermo);
  if (output.restart_flag != 0) charge(restart_, output.next_restart);
  for (int dump = 0; dump < output.ndump; ++dump) charge(dumps_[dump], output.next_dump[dump]);
}

void HostReaders::charge_late_dumps(const std::vector<int>& dumps, bigint step) {
  for (const int dump : dumps) costs_->involve(dumps_[dump].command, dumps_[dump].access, step);
}

bool HostReaders::has_unknown_fix() const {
  return std::any_of(fixes_.begin(), fixes_.end(), [](const EndOfStepFix& entry) {
    return !entry.access.writes.empty() && entry.on_device == nullptr;
  });
}

Access HostReaders::total() const {
  Access access = thermo_.access;
  for (const Writer& dump : dumps_) access |= dump.access;
  for (const EndOfStepFix& entry : fixes_) {
    if (entry.on_device == nullptr) access |= entry.access;
  }
  return access;
}

bool HostReaders::often_needs_ghosts() const {
  // Lists last about this long.
  constexpr int steps = 10;
  return std::any_of(fixes_.begin(), fixes_.end(), [](const EndOfStepFix& entry) {
    return entry.on_device == nullptr && entry.access.ghosts && entry.next_step == nullptr &&
           entry.fix->nevery < steps;
  });
}

}  // namespace tessera
