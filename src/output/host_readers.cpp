#include "src/output/host_readers.h"

#include <algorithm>

#include "output.h"
#include "src/core/access_survey.h"
#include "src/lammps/chunk_averages.h"
#include "src/lammps/fixes.h"

namespace tessera {

using namespace LAMMPS_NS;

void HostReaders::survey(LAMMPS* lmp) {
  *this = {};
  lmp_ = lmp;
  any_input_ = access_of_any_input(*lmp);
  thermo_ = access_of_thermo(*lmp);
  for (int dump = 0; dump < lmp->output->ndump; ++dump)
    dumps_.push_back(access_of_dump(*lmp, dump));
  for (int index = 0; index < lmp->modify->nfix; ++index) {
    Fix* fix = lmp->modify->fix[index];
    if ((lmp->modify->fmask[index] & FixConst::END_OF_STEP) == 0) continue;
    fixes_.push_back({fix, access_at_end_of_step(*lmp, *fix), next_step_of(*fix),
                      dynamic_cast<DeviceFix*>(fix)});
  }
}

Access HostReaders::access_on(bigint step) {
  const Output& output = *lmp_->output;
  Access access;
  if (step == output.next) {
    access = step == output.next_thermo ? thermo_ : Access::of_globals();
    for (int dump = 0; dump < output.ndump; ++dump) {
      if (step == output.next_dump[dump]) access |= dumps_[dump];
    }
    if (step == output.next_restart) access |= Access::with_ghosts();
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

void HostReaders::run_end_of_step_fixes(bigint step, Context& context) const {
  Sampling& sampling = context.sampling;
  for (const EndOfStepFix& entry : fixes_) {
    if (!entry.due(step)) continue;
    auto* chunks = dynamic_cast<FixAveChunk*>(entry.fix);
    if (entry.on_device != nullptr && entry.last_yielded != step) {
      entry.on_device->pass_end_of_step();
    } else if (chunks != nullptr && context.atoms.device_leads()) {
      average_chunks(lmp_, *chunks, [&](const Bins& bins, const AtomQuantities& quantities) {
        return sampling.bin_sums.measure(bins, sampling.values_of(quantities, chunks->groupbit));
      });
    } else {
      entry.fix->end_of_step();
    }
  }
}

bool HostReaders::has_unknown_fix() const {
  return std::any_of(fixes_.begin(), fixes_.end(), [](const EndOfStepFix& entry) {
    return !entry.access.writes.empty() && entry.on_device == nullptr;
  });
}

std::vector<std::string> HostReaders::readers_of_atoms() const {
  std::vector<std::string> readers;
  if (thermo_.whole_atoms) readers.emplace_back("thermo output");
  for (int index = 0; index < lmp_->output->ndump; ++index) {
    const Dump& dump = *lmp_->output->dump[index];
    if (dumps_[index].whole_atoms)
      readers.push_back(fmt::format("dump {} {}", dump.id, dump.style));
  }
  for (const EndOfStepFix& entry : fixes_) {
    const bool on_device = entry.on_device != nullptr;
    if (on_device ? !entry.last_yielded : !entry.access.whole_atoms) continue;
    readers.push_back(fmt::format("fix {} {}{}", entry.fix->id, entry.fix->style,
                                  on_device ? ", whose turn the host takes" : ""));
  }
  return readers;
}

}  // namespace tessera
