#pragma once

#include <mpi.h>

#include <cstdint>
#include <string>
#include <vector>

#include "lib/ranks/communicator.h"
#include "src/core/atoms/access.h"

namespace tessera {

// Adds up the wall time that each command of a resident run spends on the host, for the log. A
// pause lasts from the host's wait for the device until it queues work again. What is not timed for
// one command, such as the transfers, is shared among all that the pause is for.
class HostCosts {
 public:
  // Returns the command's number. `cure` says what would avoid its cost.
  int enter(const std::string& name, const std::string& cure);
  void reset() { *this = {}; }

  void start_pause();
  // The present pause, or else the next, is for this command.
  void involve(int command, const Access& access, std::int64_t step);
  template <class Function>
  void time(int command, Function function) {
    const double start = MPI_Wtime();
    function();
    const double seconds = MPI_Wtime() - start;
    commands_[command].seconds += seconds;
    start_ += seconds;
  }
  void end_pause();

  // Empty if no command has used the host. All ranks call it.
  std::string table(Communicator& ranks, double loop_seconds) const;

 private:
  struct Command {
    std::string name, cure;
    double seconds = 0;
    std::int64_t steps = 0;
    std::int64_t last_step = -1;
  };
  struct Share {
    int command;
    double weight;
  };

  std::vector<Command> commands_;
  std::vector<Share> shares_;
  bool paused_ = false;
  double start_ = 0;
  std::int64_t steps_with_atoms_ = 0;
  std::int64_t last_with_atoms_ = -1;
};

// What would avoid the cost of output, or of a fix, that only reads this.
std::string cure_for_reader(const Access& access);

}  // namespace tessera
