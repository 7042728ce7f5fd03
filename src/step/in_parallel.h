#pragma once

#include <future>
#include <vector>

#include "step/pieces.h"

namespace tessera {

// Calls work(begin, end) over the atoms. For a large system one core's pass over them takes as long
// as dozens of steps on the device, so it is shared among threads. This one calls await(piece)
// before it hands a piece out.
template <class Work, class Await>
void in_parallel(int atoms, Work work, Await await) {
  const Pieces pieces(atoms);
  std::vector<std::future<void>> others;
  for (int piece = 0; piece + 1 < pieces.count; ++piece) {
    await(piece);
    others.push_back(std::async(std::launch::async, work, pieces.begin(piece), pieces.end(piece)));
  }
  await(pieces.count - 1);
  work(pieces.begin(pieces.count - 1), atoms);
}

template <class Work>
void in_parallel(int atoms, Work work) {
  in_parallel(atoms, work, [](int /*piece*/) {});
}

}  // namespace tessera
