// Everything that a run computed on its last step, and the comparison of two such records.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "unittest/support/simulation.h"

namespace tessera::test {

struct Quantity {
  std::vector<double> values;
  // Per-atom values are ordered by atom ID and judged by their RMS error; others by the largest.
  bool per_atom = false;
  // The size that the error is relative to.
  double scale = 0;
};

using Snapshot = std::map<std::string, Quantity>;

struct Tolerance {
  double per_atom;
  double global;
};

// For two evaluations of the same coordinates.
Tolerance single_point_tolerance(Precision precision);

// Adds the computes and thermo columns that take_snapshot() reads. Call it before a run.
// Equal-style variables whose names start with "probe" become columns too.
void observe(Simulation& simulation);

Snapshot take_snapshot(const Simulation& simulation);

// Rows of a per-atom array of the simulation, from all ranks, scaled by their RMS.
Quantity per_atom_quantity(const Simulation& simulation, double* const* rows, int columns);

// The rank of each atom, in the order of their IDs.
std::vector<double> owning_ranks(const Simulation& simulation);

// Values scaled by the largest of them, or by least_scale if that is larger.
Quantity global_quantity(std::vector<double> values, double least_scale = 0);

void expect_close(const Snapshot& actual, const Snapshot& expected, Tolerance tolerance);

}  // namespace tessera::test
