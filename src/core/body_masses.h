#pragma once

#include "lammps.h"
#include "lib/atoms/system.h"
#include "lmptype.h"

namespace LAMMPS_NS {
class Fix;
}

namespace tessera {

// The fix whose bodies' masses LAMMPS's granular styles use, or null.
LAMMPS_NS::Fix* rigid_fix_of(const LAMMPS_NS::LAMMPS& lmp);

// Keeps the store's field of body masses current, for a granular pair style or wall. Make it anew
// at each init().
class BodyMasses {
 public:
  // Call it whenever the store may have been loaded, or its atoms have migrated.
  void follow(const LAMMPS_NS::LAMMPS& lmp, System& system);

 private:
  int loads_ = -1;
  int migrations_ = -1;
  LAMMPS_NS::bigint stale_build_ = -1;  // LAMMPS's last build before a migration
};

}  // namespace tessera
