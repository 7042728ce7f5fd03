#include "src/output/dumps.h"

#include <exception>
#include <utility>

#include "dump.h"
#include "output.h"
#include "src/output/text_dump.h"
#include "update.h"

namespace tessera {
namespace {

// Null for any other kind.
TextDump* text_dump(const LAMMPS_NS::LAMMPS& lmp, int index) {
  return dynamic_cast<TextDump*>(lmp.output->dump[index]);
}

// A file that fails does not cost the others their frames.
template <class Action>
void for_each_text_dump(const LAMMPS_NS::LAMMPS& lmp, Action action) {
  std::exception_ptr failure;
  for (int index = 0; index < lmp.output->ndump; ++index) {
    try {
      if (TextDump* text = text_dump(lmp, index)) action(*text);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

bool LateDumps::is_due(int index) const {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  return lmp_->output->next_dump[index] == now && lmp_->output->last_dump[index] != now;
}

void LateDumps::postpone(const AtomOwner::Handle& atoms) {
  LAMMPS_NS::Output& output = *lmp_->output;
  for (int index = 0; index < output.ndump; ++index) {
    const TextDump* text = text_dump(*lmp_, index);
    if (!is_due(index) || (text != nullptr && text->has_device_rows())) continue;
    dumps_.push_back(index);
    atoms_ = atoms;
    output.last_dump[index] = step_ = lmp_->update->ntimestep;
    output.next_dump[index] += output.every_dump[index];
  }
}

void LateDumps::write() {
  const LAMMPS_NS::bigint now = std::exchange(lmp_->update->ntimestep, step_);
  const AtomOwner::Handle atoms = std::move(atoms_);
  for (const int index : std::exchange(dumps_, {})) {
    if (TextDump* text = text_dump(*lmp_, index)) text->defer_next_frame();
    lmp_->output->dump[index]->write();
  }
  lmp_->update->ntimestep = now;
}

void LateDumps::before_output() {
  const LAMMPS_NS::Output& output = *lmp_->output;
  // A run that goes on from a restart file expects the frames up to its step.
  if (output.restart_flag != 0 && output.next_restart == lmp_->update->ntimestep) return finish();
  for (int index = 0; index < output.ndump; ++index) {
    TextDump* text = is_due(index) ? text_dump(*lmp_, index) : nullptr;
    if (text == nullptr) continue;
    text->defer_next_frame();
    text_travels_ = true;
  }
}

void LateDumps::advance() {
  if (!std::exchange(text_travels_, false)) return;
  for_each_text_dump(*lmp_, [&](TextDump& text) { text_travels_ |= text.advance(); });
}

void LateDumps::finish() {
  for_each_text_dump(*lmp_, [](TextDump& text) { text.finish(); });
}

void LateDumps::finish_alone() {
  for_each_text_dump(*lmp_, [](TextDump& text) { text.finish_alone(); });
}

}  // namespace tessera
