#pragma once

#include <algorithm>
#include <string>

#include "fix.h"
#include "lib/actions/step_action.h"
#include "lmptype.h"
#include "modify.h"
#include "src/core/atoms/access.h"
#include "src/core/force_style.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"

namespace tessera {

class Deformation;

// What the host's fixes do to the atoms at the end of a step, before a device fix is due.
enum class EarlierFixes { none, read, write };

// A fix that a resident step can do on the device. In set-up, in an offload run, and with an
// obstacle, it acts on the host as the CPU style does.
class DeviceFix : public TallyOwner {
 public:
  // The option that keeps it off the device, or nothing.
  virtual std::string obstacle() const { return {}; }
  // Why it runs on the host in this run, or nothing. Set by place_fixes().
  std::string host_reason;

  // Whether its results depend on the steps on which atoms are wrapped into the box.
  virtual bool sees_wrapping() const { return false; }

  // The computes that the CPU class invokes for its scalar and its vector.
  virtual std::vector<const LAMMPS_NS::Compute*> computes_of_output() const { return {}; }

  virtual Deformation* deformation() { return nullptr; }

  // Before each resident run, also one without init(). Variables may have changed since the last.
  virtual void begin_run() {}
  // Gives its action the settings and the state for the steps to come.
  virtual StepAction& send_state() = 0;
  // Reads whatever it keeps of the atoms that are new in the store.
  virtual void update_topology() {}
  // Copies its global state from the last report into the CPU class.
  virtual void fetch_state() {}
  // The same for its per-atom values, whenever the host takes whole atoms at the end of a step.
  virtual void fetch_atom_state() {}
  // LAMMPS is about to rearrange all atoms, or to move these, and the fix's data with them.
  virtual void before_host_rebuild() {}
  virtual void before_migration(const std::vector<int>& /*leavers*/) {}

  // On the host, for every step before it is queued.
  virtual void begin_step(LAMMPS_NS::bigint /*step*/) {}
  // What end_step() will then need.
  virtual Access access_on(LAMMPS_NS::bigint /*step*/) const { return {}; }
  // Host code of its own inside a step, for what cannot be planned ahead of the device. If the
  // access has `globals`, the host waits for all that comes before the fix at that hook, and calls
  // run_at() before it queues the fix's kernels. Such a step is not a graph.
  virtual Access access_at(Hook /*hook*/, LAMMPS_NS::bigint /*step*/) const { return {}; }
  virtual void run_at(Hook /*hook*/) {}
  // On the host, at the end of each step that reports.
  virtual void end_step(LAMMPS_NS::bigint /*step*/) {}
  // Called before a step at whose end the fix is due. Returns whether the device leaves that hook
  // to the CPU class's end_of_step(), as it must to stay behind an earlier fix on the host.
  virtual bool yield_end_of_step(LAMMPS_NS::bigint /*step*/, EarlierFixes /*earlier*/) {
    return false;
  }
  // What that end_of_step() needs.
  virtual Access access_when_yielding() const { return Access::everything(); }
  // On a step that reports, in the place of an end_of_step() that the device has done.
  virtual void pass_end_of_step() {}

 protected:
  ~DeviceFix() = default;
};

// Null unless the fix runs on the device.
inline DeviceFix* device_form(const LAMMPS_NS::Fix* fix) {
  auto* ours = dynamic_cast<DeviceFix*>(const_cast<LAMMPS_NS::Fix*>(fix));
  return ours != nullptr && ours->host_reason.empty() ? ours : nullptr;
}

// In the order in which they act: LAMMPS updates dynamic groups before it calls any other fix.
inline std::vector<LAMMPS_NS::Fix*> fixes_in_order(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<LAMMPS_NS::Fix*> fixes = all_fixes(lmp.modify);
  std::stable_partition(fixes.begin(), fixes.end(), [](const LAMMPS_NS::Fix* fix) {
    return std::strcmp(fix->style, "GROUP") == 0;
  });
  return fixes;
}

inline std::vector<DeviceFix*> device_fixes(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<DeviceFix*> fixes;
  for (const LAMMPS_NS::Fix* fix : fixes_in_order(lmp)) {
    if (DeviceFix* ours = device_form(fix)) fixes.push_back(ours);
  }
  return fixes;
}

// Null if the run has no fix deform on the device.
inline Deformation* deformation_of(const LAMMPS_NS::LAMMPS& lmp) {
  for (DeviceFix* fix : device_fixes(lmp)) {
    if (Deformation* deformation = fix->deformation()) return deformation;
  }
  return nullptr;
}

}  // namespace tessera
