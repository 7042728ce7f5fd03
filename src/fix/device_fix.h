#pragma once

#include <string>

#include "integrate/step_action.h"
#include "lmptype.h"
#include "step/force_style.h"

namespace tessera {

// What the host does at the end of a step, before the turn of some fix.
enum class HostTurns { none, read, write };

// A fix that a resident step can do on the device. In set-up and in an offload run the atoms are on
// the host, and so it acts there as the CPU style does.
class DeviceFix : public TallyOwner {
 public:
  // The option that keeps it off the device, or nothing.
  virtual std::string obstacle() const { return {}; }

  // Whether its results depend on the steps on which atoms are wrapped into the box.
  virtual bool sees_wrapping() const { return false; }

  virtual StepAction& send_state() = 0;
  // Reads whatever it keeps of the atoms that are new in the store.
  virtual void update_topology() {}
  // From the last report.
  virtual void fetch_state() {}
  // Its per-atom values, whenever the host takes the atoms at the end of a step.
  virtual void fetch_atom_state() {}
  // LAMMPS is about to rearrange all atoms, or to move these, and the fix's data with them.
  virtual void before_host_rebuild() {}
  virtual void before_migration(const std::vector<Leaver>& /*leavers*/) {}

  // On the host, for every step. Returns whether end_step() will need the atoms and their ghosts.
  virtual bool begin_step(LAMMPS_NS::bigint /*step*/) { return false; }
  // On the host, for the steps that it visits.
  virtual void end_step(LAMMPS_NS::bigint /*step*/) {}
  // Before a step at whose end it is due. Returns whether the device leaves that turn to the CPU
  // class's end_of_step(), as it must to stay behind an earlier fix of the host's.
  virtual bool yield_end_of_step(LAMMPS_NS::bigint /*step*/, HostTurns /*earlier*/) {
    return false;
  }
  // In a visit, at the place of a turn that the device has taken.
  virtual void pass_end_of_step() {}

 protected:
  ~DeviceFix() = default;
};

}  // namespace tessera
