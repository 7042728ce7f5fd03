// One thread takes one atom, and as many of its columns as a launch has room for.
#include "lib/observe/atom_averages.h"

#include <algorithm>

#include "lib/observe/sampler.h"
#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

struct AddSample {
  static constexpr int most_columns = 8;
  SampledAtoms atoms;
  int group;
  SamplePlace place;
  int width, columns;
  double* sums;  // from the first of these columns
  AtomValue values[most_columns];

  TESSERA_DEVICE void operator()(int atom) const {
    const bool member = atoms.in_group(atom, group);
    const bool last = place.index + 1 == place.count;
    if (!member && place.index > 0 && !last) return;
    double* row = sums + std::int64_t{atoms.host_index[atom]} * width;
    for (int column = 0; column < columns; ++column) {
      double sum = member ? values[column](atoms, atom) : 0;
      if (place.index > 0) sum += row[column];
      row[column] = last ? sum / place.count : sum;
    }
  }
};

}  // namespace

void add_to_averages(System& system, int group, const std::vector<AtomValue>& values,
                     SamplePlace place, CarriedValues& sums) {
  const int width = sums.width();
  system.timer.time(system.stream, "samples", [&] {
    for (int first = 0; first < width; first += AddSample::most_columns) {
      const int columns = min(width - first, AddSample::most_columns);
      AddSample kernel{sampled_atoms(system), group, place, width, columns,
                       sums.data() + first,   {}};
      std::copy_n(&values[first], columns, kernel.values);
      for_each(system.stream, system.atoms.count(), kernel);
    }
  });
}

}  // namespace tessera
