#pragma once

#include "lib/atoms/interrupt.h"
#include "lib/atoms/step_log.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// Threads of the calling kernel that have not started yet may or may not run.
TESSERA_DEVICE void raise_interrupt(Interrupt* interrupt, InterruptCause cause, int atom_id = 0) {
  const int severity = static_cast<int>(cause);
  if (atomic_max(&interrupt->cause, severity) < severity) interrupt->atom_id = atom_id;
}

TESSERA_DEVICE void post_warning(StepLog* step_log, KernelWarning::Kind kind, int atom_id,
                                 int other_id, double value) {
  const int entry = atomic_add(&step_log->warning_count, 1);
  if (entry >= 0 && entry < StepLog::capacity) {
    step_log->warnings[entry] = {kind, atom_id, other_id, step_log->step, value};
  }
}

}  // namespace tessera
