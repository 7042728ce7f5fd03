#pragma once

#include "atoms/halt.h"
#include "atoms/journal.h"
#include "runtime/kernel.h"

namespace tessera {

// The rest of the calling kernel may or may not run.
TESSERA_DEVICE void raise_halt(Halt* halt, HaltCause cause, int atom_id = 0) {
  const int rank = static_cast<int>(cause);
  if (atomic_max(&halt->cause, rank) < rank) halt->atom_id = atom_id;
}

TESSERA_DEVICE void post_notice(Journal* journal, Notice::Kind kind, int atom_id, int other_id,
                                double value) {
  const int entry = atomic_add(&journal->notice_count, 1);
  if (entry >= 0 && entry < Journal::capacity) {
    journal->notices[entry] = {kind, atom_id, other_id, journal->step, value};
  }
}

}  // namespace tessera
