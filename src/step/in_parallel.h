#pragma once

#include <algorithm>
#include <future>
#include <vector>

namespace tessera {

// Calls work(begin, end) over the atoms. For a large system one core's pass over them takes as long
// as dozens of steps on the device, so it is shared among threads.
template <class Work>
void in_parallel(int atoms, Work work) {
  constexpr int atoms_per_thread = 100000;
  constexpr int max_threads = 8;
  const int threads = std::clamp(atoms / atoms_per_thread, 1, max_threads);
  const int share = atoms / threads;
  std::vector<std::future<void>> others;
  for (int thread = 0; thread + 1 < threads; ++thread) {
    others.push_back(std::async(std::launch::async, work, thread * share, (thread + 1) * share));
  }
  work((threads - 1) * share, atoms);
}

}  // namespace tessera
