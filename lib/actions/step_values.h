#pragma once

#include "lib/atoms/system.h"

namespace tessera {

// A ring in pinned memory with a row of numbers for each step, which the host fills before it
// queues the step. The device picks the row by its own step count, so a graph stays valid while the
// values change, and a replayed step finds them again.
class StepValues {
 public:
  // The host is never this many steps ahead of the device.
  static constexpr int max_lead = 4096;

  StepValues(System& system, int width);

  double* row(std::int64_t step) const { return rows_.data() + step % max_lead * width_; }
  // Queues the copy of the present step's row to current().
  void fetch(Stream& stream) const;
  // Puts a row in current() at once. Blocks.
  void set_current(const void* row);
  const double* current() const { return current_.data(); }

 private:
  System& system_;
  int width_;
  PinnedBuffer<double> rows_;
  Buffer<double> current_;
};

}  // namespace tessera
