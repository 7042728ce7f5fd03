#pragma once

#include "neighbor/tile_list.h"
#include "runtime/kernel.h"

namespace tessera {

// How many tiles of a piece of work are needed: those whose gap the cluster and some site together
// may have closed. Each group of `cluster_size` lanes passes all the cluster's atoms.
template <class Sites>
TESSERA_DEVICE int unpruned_tiles(Thread thread, const TileList::View& list, const Sites& sites,
                                  const TileWork& work, int atom) {
  const float gap = load(list.tile_gap + work.first_tile + min<int>(thread.lane(), work.tiles - 1));
  const float moved = warp_max<cluster_size>(thread, load(sites.displacement + atom)) +
                      bit_cast<float>(load(&sites.state->largest_displacement));
  const float closed = (list.cutoff + moved) * load(&sites.state->box_shrinkage) - list.cutoff;
  return count_bits(thread.ballot(thread.lane() < work.tiles && gap <= closed));
}

}  // namespace tessera
