#pragma once

#include "lib/atoms/system.h"

namespace tessera {

// A few numbers that the host works out for each step before it queues it. Kernels read them from
// device memory, so the step stays a graph while they change, and a replayed step finds them again.
class StepValues {
 public:
  // The host is never this many steps ahead of the device.
  static constexpr int max_lead = 4096;

  StepValues(System& system, int width);

  // For the host to fill.
  double* row(std::int64_t step) const { return rows_.data() + step % max_lead * width_; }
  // Queues the copy of the present step's row to current().
  void fetch(Stream& stream) const;
  const double* current() const { return current_.data(); }

 private:
  System& system_;
  int width_;
  PinnedBuffer<double> rows_;
  Buffer<double> current_;
};

}  // namespace tessera
