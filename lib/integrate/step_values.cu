// One thread copies one value, so that only a few read the host's memory.
#include "integrate/step_values.h"

#include "runtime/kernel.h"

namespace tessera {

namespace {

struct FetchRow {
  const Journal* journal;
  int width;
  const double* rows;
  double* current;

  TESSERA_DEVICE void operator()(int column) const {
    current[column] = rows[journal->step % StepValues::max_lead * width + column];
  }
};

}  // namespace

StepValues::StepValues(System& system, int width)
    : system_(system),
      width_(width),
      rows_(system.device, std::size_t{max_lead} * width),
      current_(system.device, "fix state", width) {}

void StepValues::fetch(Stream& stream) const {
  for_each(stream, width_, FetchRow{system_.journal.data(), width_, rows_.data(), current_.data()});
}

}  // namespace tessera
