#pragma once

namespace tessera {

// Later causes outrank earlier ones. A rebuild cures the first two; the rest end the run.
enum class HaltCause : int {
  none,
  stale_lists,
  overflow,
  outside_mesh,
  runaway_atom,
  non_finite_coordinate,
};

// Raised by a kernel to turn every kernel queued behind it into a no-op, until the host looks.
struct Halt {
  int cause;
  int atom_id;
};

}  // namespace tessera
