// One warp packs the slots that stay in one piece of a list into the piece's first tiles. A lane
// takes one slot of each tile.
#include "lib/neighbor/thinned_tiles.h"

#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

struct ThinTiles {
  static constexpr int block_size = 128;
  int pieces;
  TileList::View whole, thin;
  const SlotInfo* info;
  int dropped_type;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int piece = thread.block() * (block_size / warp_size) + thread.warp();
    if (piece >= pieces) return;
    TileWork work = load(whole.work + piece);
    const int lane = thread.lane();
    const std::size_t first_slot = static_cast<std::size_t>(work.first_tile) * tile_size;
    const std::size_t first_mask = static_cast<std::size_t>(work.first_masked_tile) * tile_size;

    int kept = 0;
    int masked = 0;
    for (int tile = 0; tile < work.tiles; ++tile) {
      const int entry = tile * tile_size + lane;
      const int slot = load(whole.slots + first_slot + entry);
      const bool stays = slot != no_slot && load(&info[slot].type) != dropped_type;
      const unsigned staying = thread.ballot(stays);
      const int place = kept + count_bits(staying & lanes_below(lane));
      kept += count_bits(staying);
      if (tile < work.masked_tiles) masked = kept;
      if (!stays) continue;
      thin.slots[first_slot + place] = slot;
      if (tile < work.masked_tiles) {
        thin.masks[first_mask + place] = load(whole.masks + first_mask + entry);
      }
      if (place % tile_size == 0) {
        thin.tile_gap[work.first_tile + place / tile_size] =
            load(whole.tile_gap + work.first_tile + tile);
      }
    }

    work.tiles = static_cast<std::uint8_t>(divide_up(kept, tile_size));
    work.masked_tiles = static_cast<std::uint8_t>(divide_up(masked, tile_size));
    if (kept + lane < work.tiles * tile_size) thin.slots[first_slot + kept + lane] = no_slot;
    if (masked + lane < work.masked_tiles * tile_size) thin.masks[first_mask + masked + lane] = 0;
    if (lane == 0) thin.work[piece] = work;
  }
};

}  // namespace

ThinnedTiles::ThinnedTiles(System& system)
    : system_(system),
      work_(system.device, "tile list work"),
      slots_(system.device, "tile list"),
      masks_(system.device, "tile list masks"),
      tile_gap_(system.device, "tile list") {}

void ThinnedTiles::reserve(const TileList& whole) {
  const TileCounts& capacity = whole.capacity();
  work_.reserve(capacity.work);
  slots_.reserve(static_cast<std::size_t>(capacity.tiles) * tile_size);
  masks_.reserve(static_cast<std::size_t>(capacity.masked_tiles) * tile_size);
  tile_gap_.reserve(capacity.tiles);
}

void ThinnedTiles::rebuild(Stream& stream, const TileList& whole, int dropped_type) {
  const int pieces = whole.work_capacity();
  launch_threads(
      stream, std::int64_t{pieces} * warp_size,
      ThinTiles{pieces, whole.view(), view(whole), system_.slots.view().info, dropped_type});
}

}  // namespace tessera
