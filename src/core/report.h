#pragma once

#include <set>
#include <string>

#include "lib/atoms/system.h"
#include "src/core/atoms/atom_owner.h"
#include "src/core/host_costs.h"
#include "src/core/options.h"
#include "src/core/precision_choice.h"

namespace tessera {

// What Tessera writes to the screen and the log. Nothing goes inside the thermo table, where it
// would break the programs that read logs.
class Report {
 public:
  Report(LAMMPS_NS::LAMMPS* lmp, System& system, PrecisionChoice& precision, AtomOwner& atoms)
      : lmp_(lmp), system_(system), precision_(precision), atoms_(atoms) {}

  void describe(const Options& options) const;
  // Prints a text once. Not for use during the steps of a run.
  void note(const std::string& text);

  void start_run();
  // A run with `pre no post no` ends without tables, which would take as long as a few steps.
  void set_brief(bool brief);
  bool step_announced() const { return announced_; }
  // `obstacles` are what a change to the script could remove.
  void set_step_mode(const std::string& mode, const std::vector<std::string>& obstacles = {});
  // What a resident run does on the host inside its steps.
  void set_host_code(const std::vector<std::string>& commands) { host_code_ = commands; }
  HostCosts& host_costs() { return host_costs_; }
  // Prints once a run.
  void announce_step(PrecisionChoice::Purpose purpose);
  // Prints what has not had the announced precision so far.
  void note_precision() { print(precision_.take_departures()); }
  void end_run() { summary_due_ = true; }
  // Prints once after end_run().
  void summarize();

 private:
  void print(const std::string& text) const;
  std::string advice();
  std::string time_table() const;
  std::string traffic_table() const;
  std::string memory_table() const;

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  PrecisionChoice& precision_;
  AtomOwner& atoms_;
  std::set<std::string> notes_;
  std::string step_mode_;
  std::vector<std::string> obstacles_, host_code_;
  HostCosts host_costs_;
  std::uint64_t blocking_calls_at_start_ = 0;
  Communicator::Traffic traffic_at_start_;
  bool announced_ = false;
  bool summary_due_ = false;
  bool brief_ = false;
};

}  // namespace tessera
