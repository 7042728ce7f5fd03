#include "src/core/body_masses.h"

#include "atom.h"
#include "fix.h"
#include "lib/granular/body_masses.h"
#include "modify.h"
#include "neighbor.h"
#include "src/lammps/lists.h"

namespace tessera {

LAMMPS_NS::Fix* rigid_fix_of(const LAMMPS_NS::LAMMPS& lmp) {
  for (LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    if (fix->rigid_flag != 0) return fix;
  }
  return nullptr;
}

// The field follows a migration by itself. The fix finds the arrivals' bodies only at LAMMPS's next
// build, and until then the atoms keep their order.
void BodyMasses::follow(const LAMMPS_NS::LAMMPS& lmp, System& system) {
  AtomStore& atoms = system.atoms;
  const int migrations = std::exchange(migrations_, system.migration.count());
  if (migrations >= 0 && migrations != migrations_) stale_build_ = lmp.neighbor->lastcall;
  if (std::exchange(loads_, atoms.loads()) == atoms.loads()) return;
  LAMMPS_NS::Fix* rigid = rigid_fix_of(lmp);
  if (rigid == nullptr) return atoms.drop({field::body_mass});
  if (stale_build_ == lmp.neighbor->lastcall) return;

  int dimensions = 0;
  const auto* bodies = static_cast<const int*>(rigid->extract("body", dimensions));
  const auto* of_body = static_cast<const double*>(rigid->extract("masstotal", dimensions));
  std::vector<double> masses(lmp.atom->nlocal);
  for (std::size_t atom = 0; bodies != nullptr && atom < masses.size(); ++atom)
    masses[atom] = bodies[atom] >= 0 ? of_body[bodies[atom]] : 0;
  atoms.keep(system.stream, {field::body_mass});
  system.stream.copy_and_wait(atoms.data(field::body_mass), masses.data(),
                              masses.size() * sizeof(double));
}

}  // namespace tessera
