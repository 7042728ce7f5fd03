// One thread copies one value, so that only a few read the host's memory.
#include "lib/actions/step_values.h"

#include "lib/runtime/kernel.h"

namespace tessera {

namespace {

struct FetchRow {
  const StepLog* step_log;
  int width;
  const double* rows;
  double* current;

  TESSERA_DEVICE void operator()(int column) const {
    current[column] = rows[step_log->step % StepValues::max_lead * width + column];
  }
};

}  // namespace

StepValues::StepValues(System& system, int width)
    : system_(system),
      width_(width),
      rows_(system.device, std::size_t{max_lead} * width),
      current_(system.device, "fix state", width) {}

void StepValues::set_current(const void* row) {
  system_.stream.copy_and_wait(current_.data(), row, width_ * sizeof(double));
}

void StepValues::fetch(Stream& stream) const {
  for_each(stream, width_,
           FetchRow{system_.step_log.data(), width_, rows_.data(), current_.data()});
}

}  // namespace tessera
