// One warp unpacks one atom's row, a lane taking one entry at a time. The host's ghosts are not the
// device's, and the device may have wrapped the atom, so an entry stands for the slot that has its
// ID and lies at the same separation from the atom.
#include "lib/neighbor/host_list.h"

#include "lib/neighbor/column_search.h"

namespace tessera {
namespace {

// A fraction of the reach: far above round-off, and far below the distance between two images.
constexpr double match_tolerance = 1e-4;

struct UnpackRows {
  static constexpr int block_size = 128;
  static constexpr int no_match = -1;
  AtomStore::View atoms;
  Slots::View slots;
  Exclusions::View exclusions;
  const PackedList::Slot* host_slots;
  const PackedList::Row* rows;
  const Neighbor* entries;
  double reach;
  AtomList::View list;

  TESSERA_DEVICE int slot_at(Vec3d position, int id) const {
    const CellGrid& grid = slots.state->grid;
    const double tolerance = match_tolerance * reach;
    const ColumnSearch columns(grid, position, {}, {}, static_cast<float>(tolerance));
    for (int z = columns.first(2); z <= columns.last(2); ++z) {
      for (int y = columns.first(1); y <= columns.last(1); ++y) {
        const ColumnSearch::Cells cells = columns.cells(y, z);
        // The owned slots, then the ghosts.
        for (int table = 0; table < 2; ++table) {
          const SlotRun run = cells.run(slots.cell_start + table * grid.shape.cell_count());
          for (int slot = run.begin; slot < run.end; ++slot) {
            if (load(slots.id + slot) != id) continue;
            if (norm_sq(load(slots.reference + slot) - position) <= square(tolerance)) return slot;
          }
        }
      }
    }
    return no_match;
  }

  TESSERA_DEVICE int slot_of(int atom, int host, Neighbor entry) const {
    const PackedList::Slot other = host_slots[entry.slot()];
    const Vec3d separation = other.position - host_slots[host].position;
    if (!(norm_sq(separation) < square(reach) * (1 + 1e-12))) return no_match;
    const int slot = slot_at(load(slots.reference + atom) + separation, other.id);
    if (slot == no_match || exclusions.type_pairs == nullptr) return slot;
    const int type_pair = slots.info[atom].type * exclusions.types + slots.info[slot].type;
    return exclusions.type_pairs[type_pair] != 0 ? no_match : slot;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.block() * (block_size / warp_size) + thread.index() / warp_size;
    if (atom >= atoms.count) return;
    const int lane = thread.lane();
    const int host = load(atoms.host_index + atom);
    const PackedList::Row row = rows[host];

    int count = 0;
    for (int done = 0; done < row.count; done += warp_size) {
      const bool has_entry = done + lane < row.count;
      const Neighbor entry = has_entry ? entries[row.first + done + lane] : Neighbor{};
      const int slot = has_entry ? slot_of(atom, host, entry) : no_match;
      const unsigned kept = thread.ballot(slot != no_match);
      if (slot != no_match) {
        const int index = count + count_bits(kept & ((1U << lane) - 1));
        list.entry(atom, index) = Neighbor::of(slot, entry.kind());
      }
      count += count_bits(kept);
    }

    if (count + lane < divide_up(count, NeighborBatch::size) * NeighborBatch::size) {
      list.entry(atom, count + lane) = Neighbor::of(atom, PairKind::plain);
    }
    if (lane != 0) return;
    list.counts[atom] = count;
    // An offloaded evaluation is never split into parts, so the flag may always be set.
    if (atom % warp_size == 0) list.near_ghosts[atom / warp_size] = 1;
  }
};

}  // namespace

HostList::HostList(System& system)
    : system_(system),
      slots_(system.device, "host list"),
      rows_(system.device, "host list"),
      entries_(system.device, "host list") {}

void HostList::upload(const PackedList& packed) {
  slots_.upload(system_.stream, packed.slots);
  rows_.upload(system_.stream, packed.rows);
  entries_.upload(system_.stream, packed.entries);
  longest_row_ = 0;
  for (const PackedList::Row& row : packed.rows) longest_row_ = max(longest_row_, row.count);
}

void HostList::unpack(Stream& stream, double cutoff, const Exclusions& exclusions,
                      const AtomList& list) const {
  launch_threads(
      stream, std::int64_t{system_.atoms.count()} * warp_size,
      UnpackRows{system_.atoms.view(), system_.slots.view(), exclusions.view(), slots_.data(),
                 rows_.data(), entries_.data(), cutoff + system_.slots.ranges().skin, list.view()});
}

}  // namespace tessera
