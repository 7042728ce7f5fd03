#pragma once

#include <functional>
#include <optional>

#include "lammps.h"
#include "lib/step/pieces.h"

namespace tessera {

// Shares Tessera's own passes over the host's atoms among OpenMP threads. For a large system, one
// core's pass takes as long as dozens of steps on the device.
class HostThreads {
 public:
  HostThreads(const LAMMPS_NS::LAMMPS& lmp, int ranks_on_node);

  // All that the rank may use, for work that gains from more than a pass over the atoms does.
  int cores() const;
  Pieces share(int atoms) const;
  int threads_for(int atoms) const;
  // Calls work(begin, end) for each piece, which must not throw. The calling thread first calls
  // await(piece), if there is one.
  void for_each_piece(int atoms, const std::function<void(int, int)>& work,
                      const std::function<void(int)>& await = {}) const;

 private:
  int allowed() const;

  const LAMMPS_NS::LAMMPS& lmp_;
  std::optional<int> spare_cores_;  // nothing if OMP_NUM_THREADS is set
};

}  // namespace tessera
