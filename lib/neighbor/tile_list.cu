// Sizes a tile list, and runs the small kernels around its builder: a thread an atom or a piece.
#include "lib/neighbor/tile_list.h"

#include <limits>

#include "lib/atoms/raise_interrupt.h"
#include "lib/neighbor/tile_builder.h"
#include "lib/runtime/error.h"
#include "lib/runtime/tuning.h"

namespace tessera {
namespace {

constexpr double headroom = 1.15;
constexpr int max_tiles_per_work = warp_size;

struct FindClusters {
  static constexpr int block_size = 128;
  Slots::View slots;
  double max_extent;
  Cluster* clusters;
  TileCounts* counts;

  // The cluster that starts at `atom`, with no atoms if none does.
  TESSERA_DEVICE Cluster starting_at(int atom) const {
    const GridShape& shape = slots.state->grid.shape;
    const int cells = shape.cells().x;
    const int* column = slots.cell_start + (slots.keys[atom] >> shape.fine_bits) / cells * cells;
    if ((atom - column[0]) % cluster_size != 0) return {atom, 0};
    return {atom, min(column[cells] - atom, cluster_size)};
  }

  TESSERA_DEVICE bool too_wide(Cluster cluster) const {
    Vec3d low = slots.reference[cluster.first_atom];
    Vec3d high = low;
    for (int k = 1; k < cluster.atoms; ++k) {
      low = min(low, slots.reference[cluster.first_atom + k]);
      high = max(high, slots.reference[cluster.first_atom + k]);
    }
    return norm_sq(high - low) > square(max_extent);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const Cluster cluster = atom < slots.owned ? starting_at(atom) : Cluster{};
    const bool split = cluster.atoms > 1 && too_wide(cluster);
    const int count = split ? cluster.atoms : min(cluster.atoms, 1);
    const int first = claim(thread, &counts->clusters, count);
    for (int k = 0; k < count; ++k) clusters[first + k] = split ? Cluster{atom + k, 1} : cluster;
  }
};

struct KeyWorkByLength {
  const TileWork* unsorted;
  const TileCounts* counts;
  TileCounts capacity;
  std::uint32_t* keys;
  int* values;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int index) const {
    if (counts->tiles < 0 || counts->tiles > capacity.tiles || counts->work > capacity.work ||
        counts->masked_tiles > capacity.masked_tiles ||
        counts->longest_list > capacity.longest_list) {
      if (index == 0) raise_interrupt(interrupt, InterruptCause::overflow);
      return;
    }
    keys[index] = index < counts->work ? max_tiles_per_work - unsorted[index].typical_tiles
                                       : max_tiles_per_work + 1;
    values[index] = index;
  }
};

struct GatherWork {
  const TileWork* unsorted;
  const int* order;
  const TileCounts* counts;
  TileWork* sorted;

  TESSERA_DEVICE void operator()(int index) const {
    sorted[index] = index < counts->work ? unsorted[order[index]] : TileWork{};
  }
};

// One warp takes one piece.
struct KeepMarkedWork {
  static constexpr int block_size = 128;
  int pieces;
  TileList::View list;
  const SlotInfo* info;
  const int* groups;
  const int* groups_by_type;
  TileWork* kept;

  TESSERA_DEVICE bool is_marked(int slot) const {
    if (slot == no_slot) return false;
    const SlotInfo of_slot = load(info + slot);
    const int marking = load(groups_by_type + of_slot.type);
    return marking != 0 && (load(groups + of_slot.source) & marking) != 0;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int piece = thread.block() * (block_size / warp_size) + thread.warp();
    if (piece >= pieces) return;
    const TileWork work = load(list.work + piece);
    const int lane = thread.lane();
    const int* slots = list.slots + static_cast<std::size_t>(work.first_tile) * tile_size + lane;
    bool marked = lane < work.atoms && is_marked(work.first_atom + lane);
    for (int tile = 0; tile < work.tiles; ++tile)
      marked |= is_marked(load(slots + tile * tile_size));
    marked = thread.ballot(marked) != 0;
    if (lane == 0) kept[piece] = marked ? work : TileWork{};
  }
};

int with_headroom(double count) {
  const double capacity = headroom * count + tile_size;
  if (!(capacity >= 0 && capacity < std::numeric_limits<int>::max())) {
    throw Error(
        "the neighbor list is over the limit of 2^31 tiles for a rank. Use more ranks, or a "
        "shorter cutoff or skin");
  }
  return static_cast<int>(capacity);
}

}  // namespace

TileList::TileList(System& system)
    : system_(system),
      counts_(system.device, "tile list work"),
      clusters_(system.device, "tile list work"),
      work_(system.device, "tile list work"),
      scratch_work_(system.device, "tile list work"),
      slots_(system.device, "tile list"),
      masks_(system.device, "tile list masks"),
      tile_gap_(system.device, "tile list"),
      scratch_(system.device, "tile list scratch"),
      sorter_(system.device, "tile list work") {
  counts_.upload(system.stream, {TileCounts{}});
}

void TileList::reserve(double cutoff) {
  cutoff_ = cutoff;
  const int atoms = system_.atoms.count();
  const DeviceProperties& device = system_.device.properties();
  TileCounts needed = counts_.download(system_.stream, 1)[0];
  if (needed.clusters == 0) {
    // A guess for the first build, which saves a second one in most dense systems.
    const Box& box = system_.atoms.host_box();
    const double radius = cutoff + system_.slots.ranges().skin +
                          0.45 * std::pow(cluster_size / system_.density, 1.0 / box.dimension);
    const double in_range =
        min(system_.density * box.ball_volume(radius), 1.0 * system_.slots.capacity());
    needed.clusters = divide_up(atoms, cluster_size);
    needed.longest_list = static_cast<int>(0.85 * in_range);
    needed.tiles = static_cast<int>(min(needed.clusters * (in_range / 2 / tile_size + 1), 1e9));
    needed.masked_tiles = needed.clusters + needed.clusters / 4;
  }

  tiles_per_work_ = clamp(needed.tiles / tuning::tile_pieces(device), tuning::min_tiles_per_piece,
                          max_tiles_per_work);
  const int most_work = needed.clusters + needed.tiles / tiles_per_work_;
  capacity_.tiles = with_headroom(needed.tiles);
  capacity_.masked_tiles = with_headroom(needed.masked_tiles);
  capacity_.work = with_headroom(max(needed.work, needed.work > 0 ? 0 : most_work));
  // Atoms that stray from their subdomain are sparse, and a few of their clusters have long lists.
  capacity_.longest_list =
      system_.slots.ranges().leeway > 0
          ? max(with_headroom(1.3 * needed.longest_list), capacity_.longest_list)
          : with_headroom(needed.longest_list);
  builder_blocks_ = clamp(divide_up(needed.clusters, BuildTiles::warps), 1,
                          device.multiprocessors * BuildTiles::resident_blocks);

  clusters_.reserve(atoms);
  work_.reserve(capacity_.work);
  scratch_work_.reserve(capacity_.work);
  sorter_.reserve(system_.stream, capacity_.work);
  slots_.reserve(static_cast<std::size_t>(capacity_.tiles) * tile_size);
  masks_.reserve(static_cast<std::size_t>(capacity_.masked_tiles) * tile_size);
  tile_gap_.reserve(capacity_.tiles);
  scratch_.reserve(static_cast<std::size_t>(builder_blocks_) * BuildTiles::warps *
                   capacity_.longest_list);
}

void TileList::rebuild(Stream& stream, const Exclusions& exclusions, bool ignore_specials) {
  AtomStore::View atoms = system_.atoms.view();
  if (ignore_specials) atoms.specials = nullptr;
  const Slots::View slots = system_.slots.view();
  const double skin = system_.slots.ranges().skin;
  const bool has_both_shells =
      system_.slots.shell() == Shell::full || system_.slots.ranges().large_cutoffs != nullptr;
  View unsorted = view();
  unsorted.work = scratch_work_.data();

  for_each(stream, 1, Reset<TileCounts>{counts_.data()});
  launch_threads(
      stream, slots.owned,
      FindClusters{slots, max_cluster_extent * (cutoff_ + skin), clusters_.data(), counts_.data()});
  launch(stream, builder_blocks_,
         BuildTiles{atoms, slots, exclusions.view(), has_both_shells, static_cast<float>(skin),
                    tiles_per_work_, clusters_.data(), unsorted, counts_.data(), capacity_,
                    reinterpret_cast<BuildTiles::Found*>(scratch_.data())});
  // Long pieces go first, so that the pair kernel ends on short ones.
  for_each(stream, capacity_.work,
           KeyWorkByLength{scratch_work_.data(), counts_.data(), capacity_, sorter_.keys(),
                           sorter_.values(), system_.interrupt.data()});
  sorter_.sort(stream, bits_for(max_tiles_per_work + 2));
  for_each(stream, capacity_.work,
           GatherWork{scratch_work_.data(), sorter_.sorted_values(), counts_.data(), work_.data()});
}

void TileList::focus(Stream& stream, const int* groups_by_type) {
  focused_ = false;
  if (groups_by_type == nullptr) return;
  launch_threads(stream, std::int64_t{capacity_.work} * warp_size,
                 KeepMarkedWork{capacity_.work, view(), system_.slots.view().info,
                                system_.atoms.view().groups, groups_by_type, scratch_work_.data()});
  focused_ = true;
}

TileList::View TileList::view() const {
  return {(focused_ ? scratch_work_ : work_).data(), slots_.data(), masks_.data(), tile_gap_.data(),
          static_cast<float>(cutoff_)};
}

}  // namespace tessera
