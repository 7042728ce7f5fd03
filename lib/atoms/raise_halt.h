#pragma once

#include "atoms/halt.h"
#include "runtime/kernel.h"

namespace tessera {

// The rest of the calling kernel may or may not run.
TESSERA_DEVICE void raise_halt(Halt* halt, HaltCause cause, int atom_id = 0) {
  const int rank = static_cast<int>(cause);
  if (atomic_max(&halt->cause, rank) < rank) halt->atom_id = atom_id;
}

}  // namespace tessera
