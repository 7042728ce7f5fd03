// Builds tile lists. One warp takes one cluster at a time:
//   1. its lanes take the columns near the cluster's bounding box, and find a run of slots in each;
//   2. its lanes take those slots, and put the ones near any atom of the cluster in a scratch list;
//   3. it claims exactly the tiles that it needs, and sorts the scratch list into them by distance.
#pragma once

#include "lib/neighbor/column_search.h"
#include "lib/neighbor/special_pairs.h"
#include "lib/neighbor/tile_list.h"

namespace tessera {

struct BuildTiles {
  static constexpr int warps = 4;
  static constexpr int block_size = warps * warp_size;
  static constexpr int resident_blocks = 6;
  // Shell 0 is inside the cutoff; the others divide the skin.
  static constexpr int shells = 16;
  static constexpr int rank_bits = 28;
  static constexpr int filter_words = 4 * warp_size;

  struct WarpShared {
    Vec4<float> atom[cluster_size];  // -2 x and |x|^2, so that a distance is three FMAs
    int shell_count[shells];
    unsigned partner_filter[filter_words];  // a bit for each hashed ID of a special partner
  };
  struct Shared {
    WarpShared of_warp[warps];
  };

  // A plain slot with its shell and its rank in it, or a masked slot with its mask.
  struct alignas(8) Found {
    int slot;
    std::uint32_t detail;
  };

  AtomStore::View atoms;
  Slots::View slots;
  Exclusions::View exclusions;
  bool full_shell;
  float skin;
  int tiles_per_work;
  const Cluster* clusters;
  TileList::View list;
  TileCounts* counts;
  TileCounts capacity;
  Found* scratch;

  // The state of one warp on one cluster. Plain slots fill its scratch list from the front, and
  // masked ones from the back.
  struct Search {
    Thread thread;
    WarpShared& shared;
    Found* found;
    Cluster cluster;
    Vec3d anchor;
    int plain = 0;
    int inside_cutoff = 0;
    int masked = 0;
    bool near_ghosts = false;
  };

  static TESSERA_DEVICE unsigned filter_bit(int id) {
    return (static_cast<unsigned>(id) * 0x9e3779b1U >> 16) % (filter_words * 32);
  }
  static TESSERA_DEVICE std::uint32_t mask_for(int cluster_atom, PairKind kind) {
    return static_cast<std::uint32_t>(kind) << (pair_kind_bits * cluster_atom);
  }
  // Excludes the pairs with cluster atoms `first` and later.
  static TESSERA_DEVICE std::uint32_t excluded_from(int first) {
    constexpr std::uint64_t all = 0x11111111U * static_cast<std::uint32_t>(PairKind::excluded);
    return static_cast<std::uint32_t>(all << (pair_kind_bits * first));
  }
  TESSERA_DEVICE float reach() const { return list.cutoff + skin; }
  TESSERA_DEVICE Found& masked_entry(const Search& search, int index) const {
    return search.found[capacity.longest_list - 1 - index];
  }

  TESSERA_DEVICE ColumnSearch load_cluster(Search& search) const {
    const Thread thread = search.thread;
    const int member = thread.lane() % cluster_size;
    const int atom = search.cluster.first_atom + min(member, search.cluster.atoms - 1);
    const Vec3d position = load(slots.reference + atom);
    search.anchor = thread.shuffle(position, cluster_size / 2);
    const Vec3f offset = (position - search.anchor).as<float>();

    if (thread.lane() < cluster_size)
      search.shared.atom[member] = {offset * -2.0F, norm_sq(offset)};
    if (thread.lane() < shells) search.shared.shell_count[thread.lane()] = 0;
    if (atoms.specials != nullptr) {
      for (int word = thread.lane(); word < filter_words; word += warp_size) {
        search.shared.partner_filter[word] = 0;
      }
      thread.sync_warp();
      const SpecialPartners partners(atoms, atom);
      for (int k = thread.lane() / cluster_size; k < partners.count();
           k += warp_size / cluster_size) {
        const unsigned bit = filter_bit(partners.id(k));
        atomic_or(search.shared.partner_filter + bit / 32, 1U << bit % 32);
      }
    }
    thread.sync_warp();
    return {slots.state->grid, search.anchor, warp_min<cluster_size>(thread, offset),
            warp_max<cluster_size>(thread, offset), reach()};
  }

  // Slightly too small rather than too large, whatever the rounding.
  TESSERA_DEVICE float nearest_sq(const Search& search, int slot) const {
    const Vec3f offset = (load(slots.reference + slot) - search.anchor).as<float>();
    float nearest = INFINITY;
#pragma unroll
    for (const Vec4<float>& atom : search.shared.atom) {
      nearest = std::fmin(
          nearest, atom.w + atom.xyz.x * offset.x + atom.xyz.y * offset.y + atom.xyz.z * offset.z);
    }
    return nearest + norm_sq(offset) - 5e-5F * square(reach());
  }

  TESSERA_DEVICE std::uint32_t exclusion_mask(const Cluster& cluster, int slot) const {
    const int member = slot - cluster.first_atom;
    std::uint32_t mask = member < cluster.atoms ? excluded_from(member) : 0;
    if (exclusions.any()) {
      const AtomProperties other = atoms.properties_of(slots.info[slot].source);
      for (int k = 0; k < cluster.atoms; ++k) {
        if (exclusions.excludes(atoms.properties_of(cluster.first_atom + k), other)) {
          mask |= mask_for(k, PairKind::excluded);
        }
      }
    }
    return mask;
  }

  // All lanes call this, each with a candidate or with no_slot.
  TESSERA_DEVICE void consider(Search& search, int slot) const {
    const Thread thread = search.thread;
    const float distance_sq = slot == no_slot ? INFINITY : nearest_sq(search, slot);
    bool listed = distance_sq < square(reach());
    if (listed && full_shell && slot >= slots.owned) {
      listed = slots.in_half_shell(slots.ghosts[slot - slots.owned]);
    }
    std::uint32_t mask = 0;
    bool masked = false;
    if (listed) {
      mask = exclusion_mask(search.cluster, slot);
      listed = (mask | excluded_from(search.cluster.atoms)) != excluded_from(0);
      masked = listed && mask != 0;
    }
    if (listed && atoms.specials != nullptr) {
      const unsigned bit = filter_bit(load(slots.id + slot));
      masked |= (search.shared.partner_filter[bit / 32] >> bit % 32 & 1U) != 0;
    }
    const bool plain = listed && !masked;
    const bool inside = plain && distance_sq < square(list.cutoff);

    const unsigned below = lanes_below(thread.lane());
    const unsigned masked_lanes = thread.ballot(masked);
    const unsigned plain_lanes = thread.ballot(plain);
    const unsigned inside_lanes = thread.ballot(inside);
    const int index = search.plain + count_bits(plain_lanes & below);
    const int masked_index = search.masked + count_bits(masked_lanes & below);
    std::uint32_t place = search.inside_cutoff + count_bits(inside_lanes & below);
    search.plain += count_bits(plain_lanes);
    search.masked += count_bits(masked_lanes);
    search.inside_cutoff += count_bits(inside_lanes);
    if (search.plain + search.masked > capacity.longest_list) return;

    if (plain && !inside) {
      const float depth = (std::sqrt(distance_sq) - list.cutoff) / max(skin, 1e-6F * list.cutoff);
      const int shell = 1 + clamp(static_cast<int>(depth * (shells - 1)), 0, shells - 2);
      place = static_cast<std::uint32_t>(shell) << rank_bits |
              atomic_add(search.shared.shell_count + shell, 1);
    }
    if (plain) search.found[index] = {slot, place};
    if (masked) masked_entry(search, masked_index) = {slot, mask};
  }

  // The runs are laid end to end, so that short ones leave no lane idle.
  TESSERA_DEVICE void consider_runs(Search& search, SlotRun run) const {
    const Thread thread = search.thread;
    const int length = max(run.end - run.begin, 0);
    if (thread.ballot(length > 0) == 0) return;
    const int end = warp_inclusive_sum(thread, length);
    const int slot_minus_index = run.begin - (end - length);
    const int total = thread.shuffle(end, warp_size - 1);
    for (int first = 0; first < total; first += warp_size) {
      const int index = first + thread.lane();
      int owner = 0;
#pragma unroll
      for (int step = warp_size / 2; step > 0; step /= 2) {
        if (thread.shuffle(end, owner + step - 1) <= index) owner += step;
      }
      const int slot = index + thread.shuffle(slot_minus_index, owner);
      consider(search, index < total ? slot : no_slot);
    }
  }

  // A pair of owned atoms belongs to the one that comes first.
  TESSERA_DEVICE void search_columns(Search& search, const ColumnSearch& columns) const {
    const int first_y = columns.first(1);
    const int width = columns.last(1) - first_y + 1;
    const int first_z = columns.first(2);
    const int owned_columns = width * (columns.last(2) - columns.home(2) + 1);
    const int all_columns = owned_columns + width * (columns.last(2) - first_z + 1);
    const int* ghost_cell_start = slots.cell_start + slots.state->grid.shape.cell_count();
    for (int first = 0; first < all_columns; first += warp_size) {
      int column = first + search.thread.lane();
      SlotRun run{0, 0};
      if (column < all_columns) {
        const bool owned = column < owned_columns;
        if (!owned) column -= owned_columns;
        run = columns
                  .cells(first_y + column % width,
                         (owned ? columns.home(2) : first_z) + column / width)
                  .run(owned ? slots.cell_start : ghost_cell_start);
        run.begin = max(run.begin, search.cluster.first_atom);
      }
      search.near_ghosts |= search.thread.ballot(run.end > max(run.begin, slots.owned)) != 0;
      consider_runs(search, run);
    }
  }

  TESSERA_DEVICE std::uint32_t with_special_kinds(const Cluster& cluster, Found entry) const {
    std::uint32_t mask = entry.detail;
    if (atoms.specials == nullptr) return mask;
    const int id = load(slots.id + entry.slot);
    for (int member = 0; member < cluster.atoms; ++member) {
      const int atom = cluster.first_atom + member;
      const PairKind kind = SpecialPartners(atoms, atom).kind_with(slots, atom, entry.slot, id);
      if (pair_kind(mask, member) == PairKind::plain) mask |= mask_for(member, kind);
    }
    return mask;
  }

  TESSERA_DEVICE void repack(Search& search) const {
    const Thread thread = search.thread;
    const int lane = thread.lane();
    const int entries = search.plain + search.masked;
    const int tiles = divide_up(entries, tile_size);
    const int masked_tiles = divide_up(search.masked, tile_size);
    const int pieces = divide_up(tiles, tiles_per_work);

    int claimed = 0;
    if (lane == 0) claimed = atomic_add(&counts->tiles, tiles);
    if (lane == 1) claimed = atomic_add(&counts->masked_tiles, masked_tiles);
    if (lane == 2) claimed = atomic_add(&counts->work, pieces);
    if (lane == 3 && entries > counts->longest_list) atomic_max(&counts->longest_list, entries);
    const int first_tile = thread.shuffle(claimed, 0);
    const int first_masked_tile = thread.shuffle(claimed, 1);
    const int first_work = thread.shuffle(claimed, 2);
    if (entries == 0 || entries > capacity.longest_list || first_tile < 0 ||
        first_tile > capacity.tiles - tiles ||
        first_masked_tile > capacity.masked_tiles - masked_tiles ||
        first_work > capacity.work - pieces) {
      return;
    }

    int* const shell_start = search.shared.shell_count;
    const int in_shell = lane == 0 ? search.inside_cutoff : (lane < shells ? shell_start[lane] : 0);
    const int start = search.masked + warp_inclusive_sum(thread, in_shell) - in_shell;
    if (lane < shells) shell_start[lane] = start;
    thread.sync_warp();

    int* const listed = list.slots + static_cast<std::size_t>(first_tile) * tile_size;
    std::uint32_t* const masks =
        list.masks + static_cast<std::size_t>(first_masked_tile) * tile_size;
    for (int index = lane; index < masked_tiles * tile_size; index += warp_size) {
      std::uint32_t mask = 0;
      if (index < search.masked) {
        const Found entry = masked_entry(search, index);
        listed[index] = entry.slot;
        mask = with_special_kinds(search.cluster, entry);
      }
      masks[index] = mask;
    }
    for (int index = lane; index < search.plain; index += warp_size) {
      const Found entry = search.found[index];
      listed[shell_start[entry.detail >> rank_bits] + entry.detail % (1U << rank_bits)] =
          entry.slot;
    }
    if (entries + lane < tiles * tile_size) listed[entries + lane] = no_slot;

    for (int tile = lane; tile < tiles; tile += warp_size) {
      int shell = 0;
      while (shell + 1 < shells && shell_start[shell + 1] <= tile * tile_size) ++shell;
      list.tile_gap[first_tile + tile] =
          shell == 0 ? -list.cutoff : static_cast<float>(shell - 1) * skin / (shells - 1);
    }

    const int typical_tiles = divide_up(shell_start[shells / 2], tile_size);
    for (int piece = lane; piece < pieces; piece += warp_size) {
      const int begin = piece * tiles_per_work;
      const int count = min(tiles - begin, tiles_per_work);
      const auto share = [&](int of) {
        return static_cast<std::uint8_t>(clamp(of - begin, 0, count));
      };
      list.work[first_work + piece] = {search.cluster.first_atom,
                                       first_tile + begin,
                                       first_masked_tile + min(begin, masked_tiles),
                                       static_cast<std::uint8_t>(search.cluster.atoms),
                                       search.near_ghosts,
                                       share(tiles),
                                       share(masked_tiles),
                                       share(typical_tiles)};
    }
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    const std::size_t warp = thread.global_index() / warp_size;
    const int cluster_count = counts->clusters;
    while (true) {
      int next = 0;
      if (thread.lane() == 0) next = atomic_add(&counts->next_cluster, 1);
      next = thread.shuffle(next, 0);
      if (next >= cluster_count) return;
      Search search{thread,
                    shared.of_warp[thread.warp()],
                    scratch + warp * capacity.longest_list,
                    load(clusters + next),
                    {}};
      search_columns(search, load_cluster(search));
      thread.sync_warp();
      repack(search);
      thread.sync_warp();
    }
  }
};

}  // namespace tessera
