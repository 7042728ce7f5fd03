#pragma once

#include <functional>

#include "fix_neigh_history.h"
#include "lib/granular/contact_memory.h"
#include "src/core/context.h"
#include "src/core/device_fix.h"

namespace tessera {

// The fix NEIGH_HISTORY of a granular /gpu pair style. LAMMPS's class keeps each atom's partners
// and their values, which it moves between ranks and writes to restart files. This one hands those
// to the device, and takes them back only when LAMMPS is about to move, write or read them.
class HistoryFix final : public LAMMPS_NS::FixNeighHistory, public DeviceFix {
 public:
  using FixNeighHistory::FixNeighHistory;

  // Any fix NEIGH_HISTORY that `function` adds is of this class, whatever the suffix.
  static void stand_in_during(LAMMPS_NS::LAMMPS& lmp, const std::function<void()>& function);

  // These are for the pair style. Without a memory, the fix is LAMMPS's own.
  void serve(ContactMemory* memory, const HistoryLayout& layout);
  // Brings the device up to date with LAMMPS's atoms, which the store must have.
  void send();
  void note_evaluation();
  // For the CPU style's compute() and single(), which read the values beside LAMMPS's list.
  void update_list();

  void post_constructor() override;
  void setup_post_neighbor() override;
  void pre_exchange() override;
  void post_neighbor() override;
  void post_run() override;

  std::string obstacle() const override;
  StepAction& send_state() override { return *idle_; }
  void fetch_state() override { note_evaluation(); }
  void before_migration(const std::vector<int>& leavers) override;
  ForceTerm& term() override { return *idle_; }
  Request start_tallies(int /*eflag*/, int /*vflag*/) override { return {}; }
  void add_sums(Request /*request*/, const Sums<double>& /*sums*/) override {}
  void add_atom_sums(Request /*request*/, const std::vector<AtomSums>& /*sums*/) override {}

 private:
  // The pair style's kernels do all the work.
  struct Idle final : StepAction {
    using StepAction::StepAction;
    bool acts_only_after_forces() const override { return true; }
  };
  enum class Current { on_host, on_both, on_device };

  void fetch();
  ContactRows read_from(int first_atom) const;
  // All other atoms are left without partners.
  void take_from_device(const std::vector<int>& atoms);

  std::shared_ptr<Context> context_;
  std::optional<Idle> idle_;
  ContactMemory* memory_ = nullptr;
  HistoryLayout layout_;
  Current current_ = Current::on_host;
  bool list_is_stale_ = false;
  int migrations_ = 0;
};

}  // namespace tessera
