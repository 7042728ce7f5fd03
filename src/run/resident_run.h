#pragma once

#include "src/core/adaptations.h"
#include "src/output/dumps.h"
#include "src/output/host_readers.h"
#include "src/run/edits/atom_edits.h"
#include "src/run/list_settings.h"

namespace tessera {

// The host's side of a resident run. Verlet/gpu calls step() for each step, which has the stepper
// queue it, and waits only if host code reads anything at its end. The stepper calls back for what
// needs LAMMPS in the middle of a step.
class ResidentRun {
 public:
  ResidentRun(LAMMPS_NS::LAMMPS* lmp, Context& context);
  virtual ~ResidentRun() = default;
  ResidentRun(const ResidentRun&) = delete;
  ResidentRun& operator=(const ResidentRun&) = delete;

  void begin();
  enum class Then { more_steps, end };
  // LAMMPS's clock and tally flags must be set for the step.
  void step(int eflag, int vflag, Then then);
  // The host has the atoms after this, but not its ghosts.
  void end();
  // Gives the host's last pause to the end of the run.
  void charge_end();
  // Whether anything in the script may read LAMMPS's ghosts before the next run's first step.
  bool may_need_ghosts() const {
    return readers_.may_need_ghosts() || readers_.total().ghosts || !host_code_.empty() ||
           host_code_.ghosts_last() || rules_.on_host;
  }

 protected:
  void guarded(const std::function<void()>& function);
  void start(LAMMPS_NS::bigint step);
  // Returns what is to be read at the step's end, which is at least `access`.
  Access queue_step(int eflag, int vflag, Then then, Access access);
  AtomOwner::Handle await_step(const Access& access);
  void settle();
  virtual void rebuild_on_host(std::int64_t step);

  LAMMPS_NS::LAMMPS* lmp_;
  Context& context_;
  AtomOwner& atoms_;
  Stepper& stepper_;
  HostCosts& costs_;
  GroupFunctions group_functions_;
  HostReaders readers_;
  std::vector<DeviceFix*> fixes_;
  PrecisionChoice::Purpose purpose_ = PrecisionChoice::Purpose::dynamics;
  StepAction* last_action_ = nullptr;  // after those of the fixes
  bool settings_outdated_ = false;     // by the host's code in the last step
  Request request_;                    // of the last step
  // If LAMMPS's lists last: the step of their build.
  LAMMPS_NS::bigint host_lists_step_ = 0;

 private:
  // What an error leaves of the device's state.
  enum class Damage { none, interrupted, out_of_reach };
  void recover(Damage damage);
  void use_double(std::int64_t step);
  void send_everything();
  Ranges choose_ranges();
  void send_settings();
  void send_changes();
  void follow_settings();
  void reload();
  bool retune(std::int64_t step);
  Rebuild adapt(bool steps_queued);
  Rebuild rebuild_wanted(const Access& access, Then then) const;
  Rebuild migration_wanted(const Access& access) const;
  Access plan_access(Then then);
  void run_host_code(const AtomOwner::Handle& atoms);
  void write_late_dumps();
  void fetch_globals();
  void fetch_globals_at(Hook hook);
  void migrate(const Leavers& leavers, BeyondFace fate);
  void recount();
  void drop_atoms(std::int64_t step);
  RebuildCause cause_of_rebuild() const;

  StepTallies tallies_;
  HostCode host_code_;
  AtomEdits edits_;
  Stepper::Setup setup_;
  NeighborRules rules_;
  std::optional<RebuildCause> always_on_host_;
  LateDumps late_dumps_;
  Adaptations adaptations_;

  bool scales_vary_ = false;
  bool adapted_ = false;  // since the last step was launched
  double time_step_ = 0;
  int age_before_ = 0;
  // Whether the device's lists have been built at other positions than LAMMPS's lasting ones, so
  // that both must be built anew.
  bool lists_disagree_ = false;
  bool under_way_ = false;  // between a step and end()
  LAMMPS_NS::bigint builds_at_start_ = 0;
  LAMMPS_NS::bigint dangers_at_start_ = 0;
  SkinChoice skin_;
};

}  // namespace tessera
