#pragma once

#include <memory>
#include <vector>

#include "fep/adaptations.h"
#include "fix/device_fix.h"
#include "step/dumps.h"
#include "step/host_visits.h"
#include "step/list_settings.h"
#include "step/offload_forces.h"
#include "step/sampling.h"
#include "step/stepper.h"

namespace tessera {

class DeviceSample;

// Keeps LAMMPS's view right while the atoms live on the device: it gives the host what it needs on
// the steps when it needs it, and picks up whatever the host changed.
class ResidentRun {
 public:
  ResidentRun(LAMMPS_NS::LAMMPS* lmp, System& system, ForceSet& forces, PrecisionChoice& precision,
              AtomLink& link, StyleSet& styles, const OffloadForces& offload);

  void begin();
  // LAMMPS's clock and tally flags are set for the step.
  void step(int eflag, int vflag, bool last);
  // The host has the atoms after this.
  void end();
  // Commands between runs may also need its ghosts and lists.
  void restore_host_lists();

  bool atoms_on_device() const { return atoms_on_device_; }
  Tensor<double> kinetic_sum(KineticGroups groups);
  Sampling& sampling() { return sampling_; }
  // Of the last run: what brings all atoms to the host, and on how many steps something did.
  std::vector<std::string> readers_of_atoms() const { return visits_.readers_of_atoms(); }
  std::int64_t steps_with_atoms() const { return steps_with_atoms_; }

 private:
  template <class Function>
  void guarded(Function function);
  // What an error leaves of the device's state.
  enum class Damage { none, halted, out_of_reach };
  void recover(Damage damage);
  void start(LAMMPS_NS::bigint step);
  void use_double(std::int64_t step);
  void send_everything();
  bool retune(std::int64_t step);
  Rebuild adapt(bool steps_queued);
  Rebuild rebuild_wanted(Visit visit, bool tallies_atoms, bool last) const;
  Visit plan_visit(bool last);
  void visit_host(Visit visit);
  void write_late_dumps();
  void fetch(Visit visit);
  void fetch_numbers();
  void fetch_atoms();
  void settle();
  void migrate(const std::vector<Leaver>& leavers);
  void rebuild_on_host(std::int64_t step);

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  ForceSet& forces_;
  PrecisionChoice& precision_;
  AtomLink& link_;
  StyleSet& styles_;
  const OffloadForces& offload_;
  std::unique_ptr<Stepper> stepper_;
  HostVisits visits_;
  NeighborRules rules_;
  Sampling sampling_;
  LateDumps late_dumps_;
  Adaptations adaptations_;
  std::vector<DeviceFix*> fixes_;
  std::vector<DeviceSample*> samples_;
  std::vector<const LAMMPS_NS::Fix*> rebuilding_fixes_;

  bool running_ = false;  // the device has the latest of everything
  bool atoms_on_device_ = false;
  bool host_lists_stale_ = false;
  bool scales_vary_ = false;
  bool adapted_ = false;  // since the last step was launched
  std::int64_t steps_with_atoms_ = 0;
  // What the host's styles get of the last step's tallies.
  int eflag_ = 0;
  int vflag_ = 0;
  LAMMPS_NS::bigint builds_at_start_ = 0;
  LAMMPS_NS::bigint dangers_at_start_ = 0;
  SkinChoice skin_;
};

}  // namespace tessera
