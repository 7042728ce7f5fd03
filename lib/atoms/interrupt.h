#pragma once

namespace tessera {

// Later causes outrank earlier ones. A rebuild cures the first four; the rest end the run.
enum class InterruptCause : int {
  none,
  stale_lists,
  overflow,
  float_overflow,  // the forces need double precision
  host_rebuild,    // only LAMMPS can drop a lost atom, flip the box or shrink-wrap it
  outside_mesh,
  runaway_atom,
  non_finite_coordinate,
  exploded_box,
  broken_fene_bond,
  singular_overlap,
  overlapping_colloids,
  below_table,
  broken_water,
  behind_wall,
  outside_region,
  singular_constraint,
  box_tilted_too_far,
  non_finite_pressure,
  missing_partner,
  zero_temperature,
};

// Raised by a kernel to turn every kernel queued behind it into a no-op, until the host looks.
struct Interrupt {
  int cause;
  int atom_id;
};

}  // namespace tessera
