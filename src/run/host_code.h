#pragma once

#include <deque>

#include "src/core/group_functions.h"
#include "src/core/host_fix.h"
#include "src/run/host_styles.h"
#include "src/run/step_tallies.h"

namespace tessera {

// What runs on the host inside the steps of a resident run: fixes and force styles without a device
// form, and the scalar work of some device fixes. Each runs at its own hook and in its own order,
// and gets only what it declares. Those that follow each other share one wait for the device.
class HostCode {
 public:
  // What ResidentRun does around each wait.
  struct Run {
    std::function<void(Hook)> fetch_globals;
    // Brings the device up to date after code that may have changed any setting.
    std::function<void()> follow_settings;
    // Does so from scratch, after a new load of the store or an evaluation of the forces.
    std::function<void()> reload;
  };

  HostCode(LAMMPS_NS::LAMMPS* lmp, Context& context, StepTallies& tallies,
           const GroupFunctions& group_functions, Run run);

  // For the log: the commands of the coming run that act on the host inside a step.
  static std::vector<std::string> commands(const LAMMPS_NS::LAMMPS& lmp);

  void survey();
  bool empty() const { return host_fixes_.empty() && !has_styles_; }
  // If so, the run rebuilds on the CPU's steps, and LAMMPS makes its own ghosts and lists then.
  bool ghosts_last() const { return ghosts_last_; }
  void keep_ghosts() { ghosts_last_ = true; }
  // Whether a fix has hooks in every rebuild, so that LAMMPS must do those.
  bool acts_in_rebuilds() const { return !in_rebuilds_.empty(); }
  // The fixes for which LAMMPS must do a rebuild on this step, whether one is due or not.
  bool calls_for_rebuild(LAMMPS_NS::bigint step) const;
  // Whether the device's per-atom tallies lack some of the host's.
  bool has_atom_tallies() const { return has_atom_tallies_; }
  // Null unless there is any host code.
  StepAction* virial() { return empty() ? nullptr : &virial_; }

  // Before code that may evaluate the CPU's styles between two steps.
  void follow_box() { styles_.follow_box(*lmp_); }

  // Plans a step, and returns all that its calls access. The rest concern that step.
  Access plan(LAMMPS_NS::bigint step);
  HostCalls calls();
  bool may_change_settings() const { return may_change_settings_; }
  // Gives a rebuild on the host to the fixes that it is for. Returns whether there are any.
  bool charge_rebuild(LAMMPS_NS::bigint step);

 private:
  // One fix at one hook.
  struct Entry {
    Hook hook;
    LAMMPS_NS::Fix* fix;
    HostFix* on_host;
    DeviceFix* on_device;
    bool has_kernels;
    DeviceFix* next_on_device;  // from this fix on
    int command;
    Access access = {};  // on the planned step
  };
  using Entries = std::vector<Entry*>;

  void add_entries(Hook hook, int mask);
  bool makes_ghosts_anyway() const;
  void call(const Entries& entries);
  void make_ghosts();
  void start_forces();
  void compute_styles();
  void finish_forces();
  void start_call(Hook hook);
  void run(const Entries& entries);
  void run(const Entry& entry);
  void send(const Entries& entries, FieldSet fields);
  void end_call(Hook hook);

  LAMMPS_NS::LAMMPS* lmp_;
  Context& context_;
  HostCosts& costs_;
  StepTallies& tallies_;
  const GroupFunctions& group_functions_;
  Run run_;
  HostVirial virial_;
  HostStyles styles_;

  std::deque<HostFix> host_fixes_;
  std::vector<DeviceFix*> device_fixes_;
  std::vector<Entry> entries_;
  std::vector<const LAMMPS_NS::Fix*> announcing_, in_rebuilds_;
  bool has_styles_ = false;
  bool adds_forces_ = false;  // before the device's fixes act on them
  bool ghosts_last_ = false;
  bool has_atom_tallies_ = false;
  int styles_command_ = 0;

  std::vector<Entries> planned_;
  Entries pre_force_, pre_reverse_;
  bool may_change_settings_ = false;
  bool forces_cleared_ = false;
  Tensor<double> styles_virial_{};
  int loads_ = 0;  // of the store, and offloaded evaluations, before the present call
  std::int64_t evaluations_ = 0;
  std::vector<Accumulator> reported_;
};

}  // namespace tessera
