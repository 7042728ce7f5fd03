#pragma once

#include <vector>

#include "lib/atoms/carried_values.h"
#include "lib/observe/atom_value.h"

namespace tessera {

// A sample's place among those that are averaged.
struct SamplePlace {
  int index;  // from 0
  int count;
};

// Adds a sample to each atom's sums, which have a column for each value. The first sample replaces
// them, and the last turns them into means. Outside the group a sample is zero.
void add_to_averages(System& system, int group, const std::vector<AtomValue>& values,
                     SamplePlace place, CarriedValues& sums);

}  // namespace tessera
