// The large slots are collected, and warps share the columns around each. A warp searches its
// columns twice: to count its pairs, and, once it has claimed room for all, to write them.
#include "lib/neighbor/large_pairs.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/neighbor/column_search.h"
#include "lib/neighbor/special_pairs.h"
#include "lib/runtime/error.h"

namespace tessera {

namespace {

constexpr double headroom = 1.15;
constexpr double max_pairs = 2e9;

struct CollectLargeSlots {
  static constexpr int block_size = 128;
  Slots::View slots;
  Exclusions::View exclusions;
  LargePairs::Counts* counts;
  int* large_slots;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int slot = thread.global_index();
    const bool large = slot < slots.owned + slots.state->ghosts &&
                       exclusions.is_large(load(&slots.info[slot].type));
    if (thread.ballot(large) == 0) return;
    const int place = claim(thread, &counts->slots, large ? 1 : 0);
    if (large) large_slots[place] = slot;
  }
};

struct SearchAroundLarge {
  static constexpr int block_size = 128;
  AtomStore::View atoms;
  Slots::View slots;
  Exclusions::View sizes, exclusions;
  const double *cutoffs, *longest_cutoffs;
  double skin;
  int warps;
  const int* large_slots;
  LargePairs::Counts* counts;
  LargePairs::View list;

  TESSERA_DEVICE PairKind kind_of(int large, int atom) const {
    const SlotInfo own = load(slots.info + large);
    const int type = load(&slots.info[atom].type);
    const double reach = load(cutoffs + own.type * sizes.types + type) + skin;
    const double distance_sq =
        norm_sq(load(slots.reference + atom) - load(slots.reference + large));
    if (distance_sq > square(reach) * (1 + 1e-12)) return PairKind::excluded;
    // Two large atoms find each other.
    if (sizes.is_large(type) &&
        !(large < slots.owned ? large > atom
                              : slots.in_half_shell(load(slots.ghosts + (large - slots.owned)))))
      return PairKind::excluded;
    if (exclusions.any() &&
        exclusions.excludes(atoms.properties_of(atom), atoms.properties_of(own.source)))
      return PairKind::excluded;
    return SpecialPartners(atoms, atom).kind_with(slots, atom, large, load(slots.id + large));
  }

  // Takes every `parts`th column. All lanes call visit(atom, kind) together.
  template <class Visit>
  TESSERA_DEVICE void scan(Thread thread, int large, int part, int parts, Visit visit) const {
    const double reach = load(longest_cutoffs + load(&slots.info[large].type)) + skin;
    const ColumnSearch columns(slots.state->grid, load(slots.reference + large), {}, {},
                               static_cast<float>(reach));
    const int first_y = columns.first(1);
    const int first_z = columns.first(2);
    const int width = columns.last(1) - first_y + 1;
    const int count = width * (columns.last(2) - first_z + 1);
    for (int column = part; column < count; column += parts) {
      const SlotRun run =
          columns.cells(first_y + column % width, first_z + column / width).run(slots.cell_start);
      for (int start = run.begin; start < run.end; start += warp_size) {
        const int atom = start + thread.lane();
        visit(atom, atom < run.end ? kind_of(large, atom) : PairKind::excluded);
      }
    }
  }

  TESSERA_DEVICE void list_part(Thread thread, int large, int part, int parts) const {
    int found = 0;
    scan(thread, large, part, parts, [&](int /*atom*/, PairKind kind) {
      found += count_bits(thread.ballot(kind != PairKind::excluded));
    });
    if (found == 0) return;
    int next = 0;
    if (thread.lane() == 0) {
      next = atomic_add(list.count, found);
      atomic_add(&counts->needed, 1.0 * found);
    }
    next = thread.shuffle(next, 0);
    if (next < 0 || next > list.capacity - found) return;
    scan(thread, large, part, parts, [&](int atom, PairKind kind) {
      const unsigned lanes = thread.ballot(kind != PairKind::excluded);
      const int place = next + count_bits(lanes & lanes_below(thread.lane()));
      if (kind != PairKind::excluded) list.pairs[place] = {large, Neighbor::of(atom, kind)};
      next += count_bits(lanes);
    });
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int count = counts->slots;
    const int parts = max(warps / max(count, 1), 1);
    for (int task = thread.global_index() / warp_size; task < count * parts; task += warps)
      list_part(thread, load(large_slots + task / parts), task % parts, parts);
  }
};

struct CheckRoom {
  const LargePairs::Counts* counts;
  int capacity;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    if (counts->needed > capacity) raise_interrupt(interrupt, InterruptCause::overflow);
  }
};

}  // namespace

LargePairs::LargePairs(System& system, const SizeClasses& classes)
    : system_(system),
      cutoffs_(system.device, "pair coefficients"),
      longest_cutoffs_(system.device, "pair coefficients"),
      large_slots_(system.device, "pairs of large atoms"),
      pairs_(system.device, "pairs of large atoms"),
      counts_(system.device, "pairs of large atoms") {
  cutoffs_.upload(system.stream, classes.cutoffs);
  longest_cutoffs_.upload(system.stream, classes.longest_cutoffs);
  counts_.upload(system.stream, {Counts{}});
}

void LargePairs::reserve() {
  const double pairs = headroom * counts_.download(system_.stream, 1)[0].needed + warp_size;
  if (pairs > max_pairs)
    throw Error("the pairs of large atoms are over the limit of 2e9 for a rank. Use more ranks");
  pairs_.reserve(static_cast<std::size_t>(pairs));
  large_slots_.reserve(system_.slots.capacity());
}

void LargePairs::rebuild(Stream& stream, const Exclusions& exclusions) {
  const Slots::View slots = system_.slots.view();
  for_each(stream, 1, Reset<Counts>{counts_.data()});
  launch_threads(stream, system_.slots.capacity(),
                 CollectLargeSlots{slots, exclusions.view(), counts_.data(), large_slots_.data()});
  constexpr int block_size = SearchAroundLarge::block_size;
  const auto blocks = static_cast<int>(
      divide_up<std::int64_t>(min<std::int64_t>(system_.device.properties().resident_threads() / 2,
                                                std::int64_t{4} * slots.owned),
                              block_size));
  launch(stream, blocks,
         SearchAroundLarge{
             system_.atoms.view(), slots, exclusions.view(), exclusions.view().of_any_size(),
             cutoffs_.data(), longest_cutoffs_.data(), system_.slots.ranges().skin,
             blocks * (block_size / warp_size), large_slots_.data(), counts_.data(), view()});
  for_each(stream, 1, CheckRoom{counts_.data(), view().capacity, system_.interrupt.data()});
}

LargePairs::View LargePairs::view() const {
  return {pairs_.data(), &counts_.data()->pairs, static_cast<int>(pairs_.capacity())};
}

}  // namespace tessera
