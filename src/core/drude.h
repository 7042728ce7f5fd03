// What the pair styles, fixes and compute of the DRUDE package share.
#pragma once

#include "atom.h"
#include "fix_drude.h"
#include "lib/drude/drude_pairs.h"
#include "src/core/device_fix.h"
#include "src/core/registry.h"

namespace tessera {

// The /gpu form of fix drude.
class DrudeOnDevice {
 public:
  virtual DrudePairs& pairs() = 0;

 protected:
  ~DrudeOnDevice() = default;
};

// Null if the script has none.
inline LAMMPS_NS::Fix* drude_fix(const LAMMPS_NS::LAMMPS& lmp) {
  const auto fixes = lmp.modify->get_fix_by_style("^drude$");
  return fixes.empty() ? nullptr : fixes[0];
}

// Null unless fix drude runs on the device.
inline DrudeOnDevice* drude_on_device(const LAMMPS_NS::LAMMPS& lmp) {
  return dynamic_cast<DrudeOnDevice*>(device_form(drude_fix(lmp)));
}

inline std::string pairs_obstacle(const LAMMPS_NS::LAMMPS& lmp) {
  return drude_on_device(lmp) != nullptr ? "" : "fix drude on the host";
}

// For a fix that must have every dipole in its group. Collective.
inline std::string group_obstacle(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::FixDrude& fix,
                                  int group) {
  const LAMMPS_NS::Atom& atom = *lmp.atom;
  int leaves_out = 0;
  for (int i = 0; i < atom.nlocal; ++i) {
    if (fix.drudetype[atom.type[i]] != NOPOL_TYPE && (atom.mask[i] & group) == 0) leaves_out = 1;
  }
  MPI_Allreduce(MPI_IN_PLACE, &leaves_out, 1, MPI_INT, MPI_MAX, lmp.world);
  return leaves_out != 0 ? "a group without some cores or Drude particles" : "";
}

inline DrudePairs::Reader partner_reader(const LAMMPS_NS::Atom& atom,
                                         const LAMMPS_NS::FixDrude& fix) {
  return [&](int host) {
    const int role = fix.drudetype[atom.type[host]];
    if (role == NOPOL_TYPE) return 0;
    return role == CORE_TYPE ? fix.drudeid[host] : -fix.drudeid[host];
  };
}

}  // namespace tessera
