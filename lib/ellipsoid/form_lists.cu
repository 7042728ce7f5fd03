#include "lib/ellipsoid/form_lists.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/runtime/error.h"

namespace tessera {
namespace {

constexpr double headroom = 1.15;
// Leaves room for the spare of a buffer that grows, within the range of an int.
constexpr double max_pairs = 2e9;

// A warp splits the lists of a few atoms by form, 32 entries at a time and in order. It claims room
// for all its pairs of a form with one atomic.
struct SplitByForm {
  static constexpr int block_size = 128;
  static constexpr int atoms_per_warp = 8;
  static constexpr int no_form = -1;
  AtomList::View list;
  Slots::View slots;
  int types;
  const int* is_sphere;
  const double* cutoffs;
  FormLists::View forms[form_count];

  // An ellipsoid keeps all its pairs with spheres, so that it comes first and its run is unbroken.
  TESSERA_DEVICE int form_of(int atom, int own_type, int slot) const {
    const int type = types > 1 ? load(&slots.info[slot].type) : 0;
    if (types > 1 && load(cutoffs + own_type * types + type) == 0) return no_form;
    const int sphere = load(is_sphere + type);
    if (sphere != load(is_sphere + own_type)) return sphere != 0 ? 1 : no_form;
    const bool keeps = slot < slots.owned
                           ? slot > atom
                           : slots.in_half_shell(load(slots.ghosts + (slot - slots.owned)));
    return keeps ? 2 * sphere : no_form;
  }

  // Reads whole batches, which also brings the lists into the cache for write_pairs().
  TESSERA_DEVICE void count_pairs(Thread thread, int first_atom, int (&counts)[form_count]) const {
    const int atom = first_atom + thread.lane() % atoms_per_warp;
    if (atom >= slots.owned) return;
    const int type = load(&slots.info[atom].type);
    const int batches = divide_up(load(list.counts + atom), NeighborBatch::size);
#pragma unroll 2
    for (int at = thread.lane() / atoms_per_warp; at < batches; at += warp_size / atoms_per_warp) {
      const NeighborBatch batch = load(&list.batch(atom, at));
#pragma unroll
      for (const Neighbor neighbor : batch.entry) {
        const int form = form_of(atom, type, neighbor.slot());
#pragma unroll
        for (int k = 0; k < form_count; ++k) counts[k] += form == k ? 1 : 0;
      }
    }
  }

  TESSERA_DEVICE void write_pairs(Thread thread, int atom, int (&next)[form_count]) const {
    const int type = load(&slots.info[atom].type);
    const int count = load(list.counts + atom);
    for (int start = 0; start < count; start += warp_size) {
      const int index = start + thread.lane();
      const Neighbor neighbor = load(&list.entry(atom, min(index, count - 1)));
      const int form = index < count ? form_of(atom, type, neighbor.slot()) : no_form;
#pragma unroll
      for (int k = 0; k < form_count; ++k) {
        if (forms[k].capacity == 0) continue;
        const unsigned lanes = thread.ballot(form == k);
        const auto first = static_cast<unsigned>(next[k]);
        const unsigned place = first + count_bits(lanes & lanes_below(thread.lane()));
        if (form == k && place < static_cast<unsigned>(forms[k].capacity)) {
          forms[k].pairs[place] = {atom, neighbor};
        }
        next[k] = static_cast<int>(first + count_bits(lanes));
      }
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int first = (thread.block() * (block_size / warp_size) + thread.warp()) * atoms_per_warp;
    int next[form_count] = {};
    count_pairs(thread, first, next);
#pragma unroll
    for (int k = 0; k < form_count; ++k) {
      if (forms[k].capacity > 0)
        next[k] = thread.shuffle(claim(thread, forms[k].count, next[k]), 0);
    }
    for (int atom = first; atom < min(first + atoms_per_warp, slots.owned); ++atom) {
      write_pairs(thread, atom, next);
    }
  }
};

// A thread files one pair with a large particle under its form.
struct AppendByForm {
  static constexpr int block_size = 128;
  LargePairs::View large;
  const SlotInfo* info;
  const int* is_sphere;
  FormLists::View forms[form_count];

  TESSERA_DEVICE void operator()(Thread thread) const {
    SlotPair pair{};
    int form = -1;
    if (thread.global_index() < load(large.count)) {
      pair = load(large.pairs + thread.global_index());
      const int first = load(is_sphere + load(&info[pair.first].type));
      const int second = load(is_sphere + load(&info[pair.second.slot()].type));
      form = first + second;
      if (first > second) pair = {pair.second.slot(), Neighbor::of(pair.first, pair.second.kind())};
    }
#pragma unroll
    for (int k = 0; k < form_count; ++k) {
      if (forms[k].capacity == 0) continue;
      const int place = claim(thread, forms[k].count, form == k ? 1 : 0);
      if (form == k && place >= 0 && place < forms[k].capacity) forms[k].pairs[place] = pair;
    }
  }
};

struct CheckRoom {
  FormLists::View forms[form_count];
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int form) const {
    const int count = *forms[form].count;
    if (count < 0 || count > forms[form].capacity)
      raise_interrupt(interrupt, InterruptCause::overflow);
  }
};

// A warp filters a slab of one list in order, with one atomic. A thread takes every 32nd pair.
template <class Real>
struct KeepInRange {
  static constexpr int block_size = 128;
  static constexpr int resident_blocks = std::is_same_v<Real, float> ? 8 : 4;
  static constexpr int pairs_per_thread = 8;
  FormLists::View listed, kept;
  PairAtoms::View<Real> slots;
  int types;
  const double* cutoffs;
  Real common_cutoff;  // 0 unless all type pairs of the form have it, which spares three loads

  TESSERA_DEVICE Real cutoff_of(SlotPair pair) const {
    if (common_cutoff > 0) return common_cutoff;
    const int row = load(&slots.info[pair.first].type) * types;
    return static_cast<Real>(load(cutoffs + row + load(&slots.info[pair.second.slot()].type)));
  }

  TESSERA_DEVICE bool in_range(SlotPair pair) const {
    const PairAtom<Real> first = load(slots.atoms + pair.first);
    const PairAtom<Real> second = load(slots.atoms + pair.second.slot());
    return norm_sq(second.relative_to(first, slots.resolution)) < square(cutoff_of(pair));
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int count = load(listed.count);
    const int start = (thread.global_index() - thread.lane()) * pairs_per_thread;
    if (start >= count) return;

    // No branch, so that all the loads are in flight together.
    SlotPair pairs[pairs_per_thread];
    unsigned keeps = 0;
#pragma unroll
    for (int k = 0; k < pairs_per_thread; ++k) {
      const int at = start + k * warp_size + thread.lane();
      pairs[k] = load(listed.pairs + min(at, count - 1));
      keeps |= in_range(pairs[k]) && at < count ? 1U << k : 0U;
    }

    int next = thread.shuffle(claim(thread, kept.count, count_bits(keeps)), 0);
#pragma unroll
    for (int k = 0; k < pairs_per_thread; ++k) {
      const bool keep = (keeps >> k & 1U) != 0;
      const unsigned lanes = thread.ballot(keep);
      if (keep) kept.pairs[next + count_bits(lanes & lanes_below(thread.lane()))] = pairs[k];
      next += count_bits(lanes);
    }
  }
};

}  // namespace

FormLists::FormLists(System& system, const EllipsoidParameters& parameters, double dense_share)
    : system_(system),
      types_(static_cast<int>(parameters.types.size())),
      dense_share_(dense_share),
      lists_{List(system.device), List(system.device), List(system.device)},
      counts_(system.device, "ellipsoid lists"),
      is_sphere_(system.device, "pair coefficients"),
      cutoffs_(system.device, "pair coefficients") {
  std::vector<int> is_sphere(types_);
  for (int i = 0; i < types_; ++i) is_sphere[i] = parameters.types[i].is_ellipsoid ? 0 : 1;
  std::vector<double> cutoffs(parameters.pairs.size());
  for (int pair = 0; pair < types_ * types_; ++pair) {
    cutoffs[pair] = std::fabs(parameters.pairs[pair].cutoff);
    cutoff_ = max(cutoff_, cutoffs[pair]);
    if (cutoffs[pair] == 0) continue;
    List& list = lists_[is_sphere[pair / types_] + is_sphere[pair % types_]];
    list.common_cutoff = !list.possible || list.common_cutoff == cutoffs[pair] ? cutoffs[pair] : 0;
    list.possible = true;
  }
  counts_.upload(system.stream, std::vector<int>(2 * form_count));
  is_sphere_.upload(system.stream, is_sphere);
  cutoffs_.upload(system.stream, cutoffs);
}

bool FormLists::filter_pays(double listed_volume) const {
  if (system_.choices.ellipsoid_filter) return *system_.choices.ellipsoid_filter;
  for (const List& list : lists_) {
    if (list.possible && list.common_cutoff != cutoff_) return true;
  }
  return system_.atoms.host_box().ball_volume(cutoff_) <= dense_share_ * listed_volume;
}

void FormLists::reserve(const AtomList& list) {
  const double volume =
      system_.atoms.host_box().ball_volume(list.cutoff() + system_.slots.ranges().skin);
  filters_ = filter_pays(volume);
  const std::vector<int> counts = counts_.download(system_.stream, form_count);
  const double neighbors = min(system_.density * volume, 1.0 * system_.slots.capacity());
  // In a mixture the first guess for each form is half of all pairs.
  const double guess =
      system_.atoms.count() * neighbors / (has(Form::ellipsoid_sphere) ? 4.0 : 2.0);

  for (int form = 0; form < form_count; ++form) {
    List& flat = lists_[form];
    if (!flat.possible) continue;
    const double pairs =
        headroom * (flat.listed.capacity() == 0 ? guess : static_cast<unsigned>(counts[form]));
    if (pairs > max_pairs) {
      throw Error("the pairs of ellipsoids are over the limit of 2e9 for a rank. Use more ranks");
    }
    flat.listed.reserve(static_cast<std::size_t>(pairs) + warp_size);
    // With room for every listed pair, a plain step cannot overflow.
    if (filters_) flat.kept.reserve(flat.listed.capacity());
  }
}

FormLists::View FormLists::listed(int form) const {
  const Buffer<SlotPair>& pairs = lists_[form].listed;
  return {pairs.data(), counts_.data() + form, static_cast<int>(pairs.capacity())};
}

FormLists::View FormLists::in_range(Form form) const {
  const int index = static_cast<int>(form);
  const View all = listed(index);
  return filters_ ? View{lists_[index].kept.data(), all.count + form_count, all.capacity} : all;
}

void FormLists::rebuild(Stream& stream, const AtomList& list) {
  for_each(stream, form_count, Reset<int>{counts_.data()});
  launch_threads(stream,
                 std::int64_t{system_.atoms.count()} * (warp_size / SplitByForm::atoms_per_warp),
                 SplitByForm{list.view(),
                             system_.slots.view(),
                             types_,
                             is_sphere_.data(),
                             cutoffs_.data(),
                             {listed(0), listed(1), listed(2)}});
  check_room(stream);
}

void FormLists::append(Stream& stream, const LargePairs& large) {
  launch_threads(stream, large.view().capacity,
                 AppendByForm{large.view(),
                              system_.slots.view().info,
                              is_sphere_.data(),
                              {listed(0), listed(1), listed(2)}});
  check_room(stream);
}

void FormLists::check_room(Stream& stream) const {
  for_each(stream, form_count,
           CheckRoom{{listed(0), listed(1), listed(2)}, system_.interrupt.data()});
}

void FormLists::filter(Stream& stream) const {
  if (!filters_) return;
  for_each(stream, form_count, Reset<int>{counts_.data() + form_count});
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    for (int form = 0; form < form_count; ++form) {
      launch_threads(
          stream, divide_up(listed(form).capacity, KeepInRange<Real>::pairs_per_thread),
          KeepInRange<Real>{listed(form), in_range(static_cast<Form>(form)),
                            system_.pair_atoms.view<Real>(system_.slots), types_, cutoffs_.data(),
                            static_cast<Real>(lists_[form].common_cutoff)});
    }
  });
}

}  // namespace tessera
