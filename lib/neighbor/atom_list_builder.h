// Two kernels build per-atom lists. With many atoms, a thread takes one atom and buffers what it
// finds, so that a warp stores a whole row at once. With few atoms that would leave most of the GPU
// idle, so a team of four threads shares an atom's columns and stores each entry at once.
#pragma once

#include "lib/neighbor/near_slots.h"

namespace tessera {

// Fills the padding too, since a scan reads past the end of a run.
struct MakeRoughSlots {
  Slots::View slots;
  Exclusions::View exclusions;
  RoughSlot* rough;

  TESSERA_DEVICE void operator()(int slot) const {
    const SlotState& state = *slots.state;
    if (slot >= slots.owned + state.ghosts) {
      rough[slot] = {};
      return;
    }
    const Vec3d centre = state.box.bounding_lo() + state.box.bounding_size() * 0.5;
    rough[slot] = {(load(slots.reference + slot) - centre).as<float>(), load(slots.id + slot)};
    if (exclusions.large_types != nullptr && exclusions.is_large(load(&slots.info[slot].type)))
      rough[slot].position.x = RoughSlot::nowhere;
  }
};

struct ListBuild {
  SlotSearch search;
  AtomList::View list;
  int* longest;  // the room that any atom needs

  TESSERA_DEVICE void note_longest(Thread thread, int entries) const {
    entries = warp_max(thread, entries);
    if (thread.lane() == 0 && entries > *longest) atomic_max(longest, entries);
  }
};

template <bool specials>
struct BuildByThreads : ListBuild {
  static constexpr int block_size = 64;
  static constexpr int resident_blocks = 12;
  static constexpr int room = 24;

  struct Shared {
    Stretch held[room * block_size];
  };

  // One thread's list in the making. Stretches of plain pairs fill its share of `held` from the
  // front, and those that still need kind_of() from the back.
  struct Row {
    const AtomList::View& list;
    int atom;
    Stretch* held;
    int plain = 0;
    int doubtful = 0;
    NeighborBatch pending{};
    int count = 0;

    TESSERA_DEVICE void append(Neighbor neighbor) {
      pending = pending.followed_by(neighbor);
      const auto entries = static_cast<unsigned>(++count);
      if (entries % NeighborBatch::size == 0 && count <= list.capacity()) {
        list.batch(atom, static_cast<int>(entries / NeighborBatch::size) - 1) = pending;
      }
    }

    // One flat loop, since the lanes agree far better in their totals than in any one stretch.
    template <class Take>
    TESSERA_DEVICE void for_each_held(int first, int end, Take take) const {
      Stretch stretch{};
#pragma unroll 1
      while (stretch.bits != 0 || first < end) {
        if (stretch.bits == 0) stretch = held[first++ * block_size];
        take(stretch.take());
      }
    }

    TESSERA_DEVICE void write_held(const NearSlots<specials>& near) {
      for_each_held(0, plain, [&](int slot) { append(Neighbor::of(slot, PairKind::plain)); });
      for_each_held(room - doubtful, room, [&](int slot) {
        const PairKind kind = near.kind_of(slot);
        if (kind != PairKind::excluded) append(Neighbor::of(slot, kind));
      });
      plain = doubtful = 0;
    }
  };

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    const int atom = thread.global_index();
    const bool active = atom < search.atoms.count;
    Row row{list, atom, shared.held + thread.index()};
    bool near_ghosts = false;
    if (active) {
      const NearSlots<specials> near(search, atom);
      near_ghosts = near.scan(1, 0, 0, [&](Stretch plain, Stretch doubtful) {
        if (plain.bits != 0) row.held[row.plain++ * block_size] = plain;
        if (doubtful.bits != 0) row.held[(room - ++row.doubtful) * block_size] = doubtful;
        if (row.plain + row.doubtful > room - 2) row.write_held(near);
      });
      row.write_held(near);
      list.counts[atom] = min(row.count, list.capacity());
#pragma unroll 1
      while (row.count % NeighborBatch::size != 0) row.append(Neighbor::of(atom, PairKind::plain));
    }
    near_ghosts = thread.ballot(near_ghosts) != 0;
    if (active && thread.lane() == 0) list.near_ghosts[atom / warp_size] = near_ghosts ? 1 : 0;
    note_longest(thread, row.count);
  }
};

template <bool specials>
struct BuildByTeams : ListBuild {
  static constexpr int team_size = 4;
  static constexpr int block_size = team_size * warp_size;

  struct Shared {
    int counts[warp_size];
    int near_ghosts;
  };

  TESSERA_DEVICE void put(int atom, int index, Neighbor neighbor) const {
    if (index < list.capacity()) list.entry(atom, index) = neighbor;
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    const int atom = thread.global_index() / team_size;
    const int member = thread.index() % team_size;
    const bool active = atom < search.atoms.count;
    int* const count = shared.counts + thread.index() / team_size;
    if (member == 0) *count = 0;
    if (thread.index() == 0) shared.near_ghosts = 0;
    thread.sync_block();

    if (active) {
      const NearSlots<specials> near(search, atom);
      const bool ghosts =
          near.scan(2, member % 2, member / 2, [&](Stretch plain, Stretch doubtful) {
            int index = atomic_add(count, count_bits(plain.bits));
#pragma unroll 1
            while (plain.bits != 0) put(atom, index++, Neighbor::of(plain.take(), PairKind::plain));
#pragma unroll 1
            while (doubtful.bits != 0) {
              const int slot = doubtful.take();
              const PairKind kind = near.kind_of(slot);
              if (kind != PairKind::excluded)
                put(atom, atomic_add(count, 1), Neighbor::of(slot, kind));
            }
          });
      if (ghosts) atomic_max(&shared.near_ghosts, 1);
    }
    thread.sync_block();

    const int entries = divide_up(*count, NeighborBatch::size) * NeighborBatch::size;
    if (*count + member < entries) put(atom, *count + member, Neighbor::of(atom, PairKind::plain));
    if (active && member == 0) list.counts[atom] = min(*count, list.capacity());
    if (thread.index() == 0) list.near_ghosts[thread.block()] = shared.near_ghosts;
    note_longest(thread, entries);
  }
};

}  // namespace tessera
