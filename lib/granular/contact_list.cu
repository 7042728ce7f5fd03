// Each pair is found by its larger grain, which need only search as far as its own diameter. One
// thread searches around one slot, and the whole warp around a large one. A first pass counts each
// atom's entries, and a second one writes them.
#include "lib/granular/contact_list.h"

#include "lib/atoms/particle_fields.h"
#include "lib/atoms/raise_interrupt.h"
#include "lib/neighbor/column_search.h"
#include "lib/neighbor/special_pairs.h"
#include "lib/runtime/error.h"

namespace tessera {
namespace {

constexpr double headroom = 1.15;
constexpr int first_entries_per_atom = 4;

struct GrowSpheres {
  Slots::View slots;
  const double* radius;
  double skin, adhesion;
  Vec4<double>* spheres;
  int* counts;

  TESSERA_DEVICE void operator()(int slot) const {
    if (slot >= slots.owned + slots.state->ghosts) return;
    if (slot < slots.owned) counts[slot] = 0;
    const double own = load(radius + load(slots.info + slot).source);
    const double gap = adhesion > 0 ? adhesion * std::cbrt(own) : 0;
    spheres[slot] = {load(slots.reference + slot), own + (skin + gap) / 2};
  }
};

struct FindPairs {
  static constexpr int block_size = 128;
  static constexpr int most_columns_alone = 64;

  AtomStore::View atoms;
  Slots::View slots;
  Exclusions::View exclusions;
  const Vec4<double>* spheres;
  int* counts;
  const int* starts;
  ContactList::Entry* entries;  // null in the first pass

  // The columns that one slot must search, numbered row by row.
  struct Columns {
    ColumnSearch search;
    int first_y, first_z, width, count;

    TESSERA_DEVICE Columns(const CellGrid& grid, const Vec4<double>& sphere)
        : search(grid, sphere.xyz, {}, {}, static_cast<float>(2 * sphere.w)),
          first_y(search.first(1)),
          first_z(search.first(2)),
          width(search.last(1) - first_y + 1),
          count(width * (search.last(2) - first_z + 1)) {}

    TESSERA_DEVICE ColumnSearch::Cells operator[](int column) const {
      return search.cells(first_y + column % width, first_z + column / width);
    }
  };

  TESSERA_DEVICE void enter(int atom, int slot) const {
    if (atom >= slots.owned) return;
    PairKind kind = PairKind::plain;
    if (atoms.specials != nullptr)
      kind = SpecialPartners(atoms, atom).kind_with(slots, atom, slot, load(slots.id + slot));
    if (kind == PairKind::excluded) return;
    if (entries == nullptr) {
      atomic_add(counts + atom, 1);
    } else {
      const int place = atomic_add(counts + atom, -1) - 1;
      entries[load(starts + atom) + place] = {atom, Neighbor::of(slot, kind)};
    }
  }

  TESSERA_DEVICE void scan(int slot, const Vec4<double>& own, SlotRun run) const {
    for (int other = run.begin; other < run.end; ++other) {
      const Vec4<double> sphere = load(spheres + other);
      const bool smaller = sphere.w < own.w || (sphere.w == own.w && other < slot);
      if (!smaller || norm_sq(sphere.xyz - own.xyz) > square(sphere.w + own.w)) continue;
      if (exclusions.any() && exclusions.excludes(atoms.properties_of(slots.info[slot].source),
                                                  atoms.properties_of(slots.info[other].source)))
        continue;
      enter(slot, other);
      enter(other, slot);
    }
  }

  // Takes every `stride`th column from the first.
  TESSERA_DEVICE void search(int slot, int first, int stride) const {
    const CellGrid& grid = slots.state->grid;
    const Vec4<double> own = load(spheres + slot);
    const Columns columns(grid, own);
    for (int column = first; column < columns.count; column += stride) {
      const ColumnSearch::Cells cells = columns[column];
      scan(slot, own, cells.run(slots.cell_start));
      if (slot < slots.owned)
        scan(slot, own, cells.run(slots.cell_start + grid.shape.cell_count()));
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int slot = thread.global_index();
    const bool exists = slot < slots.owned + slots.state->ghosts;
    const bool large =
        exists && Columns(slots.state->grid, load(spheres + slot)).count > most_columns_alone;
    if (exists && !large) search(slot, 0, 1);
    for (unsigned left = thread.ballot(large); left != 0; left ^= 1U << highest_bit(left))
      search(slot - thread.lane() + highest_bit(left), thread.lane(), warp_size);
  }
};

struct CheckCapacity {
  const int* total;
  int* count;
  int capacity;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    *count = *total;
    if (*total < 0 || *total > capacity) raise_interrupt(interrupt, InterruptCause::overflow);
  }
};

}  // namespace

ContactList::ContactList(System& system)
    : system_(system),
      entries_(system.device, "contact list"),
      count_(system.device, "contact list"),
      rows_(system.device, "contact list"),
      spheres_(system.device, "contact list") {
  count_.upload(system.stream, {0});
}

void ContactList::reserve() {
  const int atoms = system_.atoms.count();
  const int last = count_.download(system_.stream, 1)[0];
  const double wanted = max(headroom * last, (last > 0 ? 1.0 : first_entries_per_atom) * atoms);
  if (last < 0 || !(wanted < 0x1p30))
    throw Error("the contacts of grains are over the limit of 2^30 for a rank. Use more ranks");
  capacity_ = static_cast<int>(wanted) + warp_size;
  entries_.reserve(capacity_);
  spheres_.reserve(system_.slots.capacity());
  rows_.reserve(atoms);
  // The scan over the counts runs during an interrupt too, when no kernel has cleared them.
  system_.stream.zero(rows_.counts(), rows_.size() * sizeof(int));
}

void ContactList::rebuild(Stream& stream, const Exclusions& exclusions, double adhesion) {
  const AtomStore& atoms = system_.atoms;
  const Slots& slots = system_.slots;
  for_each(stream, slots.capacity(),
           GrowSpheres{slots.view(), atoms.data(field::radius), slots.ranges().skin, adhesion,
                       spheres_.data(), rows_.counts()});
  FindPairs find{atoms.view(),   slots.view(), exclusions.view(), spheres_.data(), rows_.counts(),
                 rows_.starts(), nullptr};
  launch_threads(stream, slots.capacity(), find);
  rows_.add_up(stream);
  for_each(stream, 1,
           CheckCapacity{rows_.starts() + atoms.count(), count_.data(), capacity_,
                         system_.interrupt.data()});
  find.entries = entries_.data();
  launch_threads(stream, slots.capacity(), find);
}

}  // namespace tessera
