#pragma once

#include "lib/neighbor/tile_list.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// How many tiles of a piece of work are needed: those whose gap the cluster and some slot together
// may have closed. Each group of `cluster_size` lanes passes all the cluster's atoms.
template <class Slots>
TESSERA_DEVICE int unpruned_tiles(Thread thread, const TileList::View& list, const Slots& slots,
                                  const TileWork& work, int atom) {
  const float gap = load(list.tile_gap + work.first_tile + min<int>(thread.lane(), work.tiles - 1));
  const float moved = warp_max<cluster_size>(thread, load(slots.displacement + atom)) +
                      bit_cast<float>(load(&slots.state->largest_displacement));
  const float closed = (list.cutoff + moved) * load(&slots.state->box_shrinkage) - list.cutoff;
  return count_bits(thread.ballot(thread.lane() < work.tiles && gap <= closed));
}

}  // namespace tessera
