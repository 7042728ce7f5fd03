// Sorts LAMMPS's atoms into the CPU's order, in a time that grows no faster than their number.
#pragma once

#include "src/core/host_threads.h"

namespace tessera {

// In the place of Atom::sort(), between the exchange of atoms and the making of ghosts.
void sort_atoms(LAMMPS_NS::LAMMPS& lmp, const HostThreads& threads);

// LAMMPS's set-up has no hook at its sort. So while a set-up runs inside around(), the sort is
// turned off, and fix GPU has it made up for at the next hook, where the ghosts are made again.
class SetupSort {
 public:
  // It also makes room for the ghosts.
  static void around(LAMMPS_NS::LAMMPS& lmp, const std::function<void()>& set_up);
  void catch_up(LAMMPS_NS::LAMMPS& lmp, const HostThreads& threads);

 private:
  int interval_ = 0;  // the user's, while the sort is off
};

}  // namespace tessera
