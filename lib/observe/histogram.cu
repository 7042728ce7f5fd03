// One thread finds the bin of one atom. The bins are then summed as chunks are.
#include "lib/observe/histogram.h"

#include "lib/observe/sampler.h"
#include "lib/runtime/kernel.h"

namespace tessera {

namespace {

struct FindHistogramBins {
  using Beyond = HistogramBins::Beyond;

  SampledAtoms atoms;
  HistogramBins bins;
  int group;
  AtomValue value;
  int* bin_of_atom;

  TESSERA_DEVICE void operator()(int atom) const {
    bin_of_atom[atom] = atoms.in_group(atom, group) ? bin_of(value(atoms, atom)) : no_bin;
  }

  TESSERA_DEVICE int bin_of(double x) const {
    const int last = bins.count - 1;
    if (x >= bins.lo && x <= bins.hi) {
      const int bin = static_cast<int>((x - bins.lo) * bins.inverse_width);
      return min(bins.beyond == Beyond::in_extra_bins ? bin + 1 : bin, last);
    }
    if (bins.beyond != Beyond::missed && x < bins.lo) return 0;
    if (bins.beyond != Beyond::missed && x > bins.hi) return last;
    return bins.count;
  }
};

}  // namespace

const double* Histogram::measure(const HistogramBins& bins, int group, const AtomValue& value,
                                 const AtomValue& weight) {
  for_each(system_.stream, system_.atoms.count(),
           FindHistogramBins{sampled_atoms(system_), bins, group, value,
                             sums_.assign_by_caller(bins.count + 1)});
  return sums_.sums_on_this_rank(weight);
}

}  // namespace tessera
