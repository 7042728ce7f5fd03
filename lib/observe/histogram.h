#pragma once

#include "lib/observe/chunk_sums.h"

namespace tessera {

// Equal bins from `lo` to `hi`, both included, as fix ave/histo has them.
struct HistogramBins {
  // What becomes of a value beyond them.
  enum class Beyond { missed, in_end_bins, in_extra_bins };

  double lo, hi, inverse_width;
  int count;  // with any extra bins
  Beyond beyond;
};

// Bins a per-atom value over a group of this rank's atoms, between two resident steps.
class Histogram {
 public:
  explicit Histogram(System& system) : system_(system), sums_(system) {}

  // Returns the weight in each bin and then that of the missed values, until the next call. Blocks.
  const double* measure(const HistogramBins& bins, int group, const AtomValue& value,
                        const AtomValue& weight);

 private:
  System& system_;
  ChunkSums sums_;
};

}  // namespace tessera
