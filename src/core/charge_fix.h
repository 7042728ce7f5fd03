#pragma once

#include <vector>

#include "src/core/device_fix.h"

namespace tessera {

// A device fix that changes the charges in resident steps. Its fetch_state() downloads them if they
// have changed, so they are current whenever host code runs.
class ChargeFix {
 public:
  // The device must be idle, and have reported.
  virtual void fetch_charges() = 0;
  // LAMMPS's ghosts must be valid. All ranks call it.
  virtual void send_to_ghosts() = 0;

 protected:
  ~ChargeFix() = default;
};

inline std::vector<ChargeFix*> charge_fixes(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<ChargeFix*> fixes;
  for (DeviceFix* fix : device_fixes(lmp)) {
    if (auto* of_charges = dynamic_cast<ChargeFix*>(fix)) fixes.push_back(of_charges);
  }
  return fixes;
}

}  // namespace tessera
