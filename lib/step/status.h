// Turns the interrupts and warnings that kernels have raised into retries, errors and messages.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "lib/atoms/system.h"
#include "lib/runtime/error.h"

namespace tessera {

// A kernel stopped the run; the device itself is in order.
class Interrupted : public SharedError {
 public:
  Interrupted(const std::string& message, std::int64_t step) : SharedError(message), step(step) {}

  std::int64_t step;
};

using Warn = std::function<void(const std::string&)>;

inline std::vector<Copy> status_reports(const System& system) {
  return {system.interrupt.to_host(), system.step_log.to_host()};
}

// Blocks.
inline void fetch_status(System& system) {
  system.host_copier.copy(system.stream, status_reports(system));
  system.stream.synchronize();
}

// Call on all ranks, once status_reports() have arrived and the stream is idle. Passes the warnings
// on, and clears the interrupt. Returns its cause if a rebuild cures it, and throws otherwise.
// `host_step` replaces the device's clock, which stands still unless the run is resident.
InterruptCause review_status(System& system, std::optional<std::int64_t> host_step,
                             const Warn& warn);

}  // namespace tessera
