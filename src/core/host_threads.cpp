#include "src/core/host_threads.h"

#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "comm.h"
#include "lib/runtime/tuning.h"

namespace tessera {

// LAMMPS takes one thread unless the user names a number, and that would leave the cores idle.
HostThreads::HostThreads(const LAMMPS_NS::LAMMPS& lmp, int ranks_on_node) : lmp_(lmp) {
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  const int cores = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_node;
  spare_cores_ = std::clamp(cores, 1, omp_get_num_procs());
}

int HostThreads::cores() const {
  return spare_cores_ && lmp_.comm->nthreads == 1 ? *spare_cores_ : omp_get_max_threads();
}

int HostThreads::allowed() const {
  return spare_cores_ && lmp_.comm->nthreads == 1
             ? std::min(*spare_cores_, tuning::max_host_threads)
             : cores();
}

// Even a lone thread gains from pieces, since it works on one while the next is copied.
Pieces HostThreads::share(int atoms) const {
  const int most = std::max(allowed(), tuning::max_host_threads);
  return {atoms, std::clamp(atoms / tuning::atoms_per_host_thread, 1, most)};
}

int HostThreads::threads_for(int atoms) const { return std::min(allowed(), share(atoms).count); }

void HostThreads::for_each_piece(int atoms, const std::function<void(int, int)>& work,
                                 const std::function<void(int)>& await) const {
  const Pieces pieces = share(atoms);
  if (pieces.count == 1 && !await) return work(0, atoms);
  const int threads = threads_for(atoms);
  std::exception_ptr failure;  // none may leave a parallel region
#pragma omp parallel num_threads(threads)
#pragma omp master
  try {
    for (int piece = 0; piece < pieces.count; ++piece) {
      if (await) await(piece);
#pragma omp task if (threads > 1 && piece + 1 < pieces.count)
      work(pieces.begin(piece), pieces.end(piece));
    }
  } catch (...) {
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tessera
