#pragma once

#include <string>

#include "atoms/system.h"
#include "plugin/options.h"

namespace tessera {

// What Tessera writes to the screen and the log. Nothing goes inside the thermo table, where it
// would break the programs that read logs.
class Report {
 public:
  Report(LAMMPS_NS::LAMMPS* lmp, System& system) : lmp_(lmp), system_(system) {}

  void describe(const Options& options) const;

  void start_run();
  bool step_announced() const { return announced_; }
  void set_step_mode(const std::string& mode) { step_mode_ = mode; }
  // Prints once a run.
  void announce_step();
  void end_run() { summary_due_ = true; }
  // Prints once after end_run().
  void summarize();

 private:
  void print(const std::string& text) const;
  std::string time_table() const;
  std::string traffic_table() const;
  std::string memory_table() const;

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  std::string step_mode_;
  std::uint64_t blocking_calls_at_start_ = 0;
  Ranks::Traffic traffic_at_start_;
  bool announced_ = false;
  bool summary_due_ = false;
};

}  // namespace tessera
