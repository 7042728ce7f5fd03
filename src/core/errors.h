#pragma once

#include <string>

#include "comm.h"
#include "error.h"
#include "lammps.h"
#include "lib/runtime/error.h"
#include "lib/step/status.h"

namespace tessera {

// Runs device-library code, and turns what it throws into a LAMMPS ERROR.
template <class Function>
decltype(auto) with_lammps_errors(LAMMPS_NS::LAMMPS* lmp, Function&& function) {
  try {
    return function();
  } catch (const Error& error) {
    const std::string message = std::string("Tessera: ") + error.what();
    if (lmp->comm->nprocs == 1 || dynamic_cast<const SharedError*>(&error) != nullptr)
      lmp->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE, message);
    // The others may be waiting for this rank anywhere, so the job is aborted.
    lmp->error->one(FLERR, LAMMPS_NS::Error::NOLASTLINE, message);
  }
}

inline Warn lammps_warnings(LAMMPS_NS::LAMMPS* lmp) {
  return [lmp](const std::string& message) { lmp->error->warning(FLERR, message); };
}

}  // namespace tessera
