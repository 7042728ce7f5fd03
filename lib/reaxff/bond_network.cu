// A thread finds one site's bonds in the cells, with their raw orders. A team then corrects them.
#include "lib/reaxff/bond_network.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/manybody/cell_walk.h"
#include "lib/ranks/all_reduce_kernels.h"
#include "lib/reaxff/team.h"

namespace tessera::reaxff {
namespace {

using View = BondNetwork::View;

constexpr double headroom = 1.1;
// So that a list that is kept for longer than its skin lasts seldom overflows.
constexpr int spare_bonds = 8;
// A smaller order counts as none.
constexpr double negligible_order = 1e-10;

TESSERA_DEVICE int site_of(const Slots::View& slots, int slot, SlotInfo info) {
  return info.source < slots.owned ? info.source : slot;
}

TESSERA_DEVICE double longest_range(const Tables& tables, int element) {
  double longest = 0;
  for (int other = 0; other < tables.general.elements; ++other)
    longest = max(longest, load(&tables.bond(element, other).range));
  return longest;
}

struct AllotRoom {
  static constexpr int block_size = 128;

  View net;
  CellWalk walk;
  double skin;

  TESSERA_DEVICE int element_of(int slot) const {
    return load(net.tables.element_of_type + load(&net.slots.info[slot].type));
  }

  TESSERA_DEVICE int room_for(int slot) const {
    if (!walk.holds(slot) || site_of(net.slots, slot, load(net.slots.info + slot)) != slot)
      return 0;
    const int element = element_of(slot);
    if (element < 0) return 0;
    const Vec3d position = load(net.slots.reference + slot);
    const auto is_within = [&](int other, double range) {
      return norm_sq(load(net.slots.reference + other) - position) < square(range + skin);
    };
    const double longest = longest_range(net.tables, element);
    int room = spare_bonds;
    walk.around(
        slot, static_cast<float>(longest + skin),
        [&](int other) { return is_within(other, longest); },
        [&](int other) {
          if (is_within(other, load(&net.tables.bond(element, element_of(other)).range))) ++room;
        });
    return room;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int slot = thread.global_index();
    const int room = slot < net.site_count ? room_for(slot) : 0;
    const int first = claim(thread, &net.counts->allotted, room);
    if (slot < net.site_count) net.rooms[slot] = {first, room};
  }
};

// A kernel of its own, since an interrupt would stop the count half way.
struct CheckRoom {
  const BondNetwork::Counts* counts;
  int capacity;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    if (counts->allotted > capacity) raise_interrupt(interrupt, InterruptCause::overflow);
  }
};

struct PlaceSlots {
  View net;
  CellWalk walk;

  TESSERA_DEVICE void operator()(int slot) const {
    if (slot == 0) *net.counts = {net.counts->allotted, net.slots.owned, 0, 0, 0};
    if (!walk.holds(slot)) return;
    const SlotInfo info = load(net.slots.info + slot);
    Vec3d position = load(walk.atoms.position + info.source);
    if (slot >= net.slots.owned) {
      const Ghost ghost = load(net.slots.ghosts + (slot - net.slots.owned));
      position += walk.atoms.box->translation(ghost.shift);
    }
    const int element = load(net.tables.element_of_type + info.type);
    net.places[slot] = {position, element, site_of(net.slots, slot, info)};
  }
};

// It searches as far as the atoms have moved, so it misses no bond when a list is kept for longer
// than its skin lasts.
struct FindBonds {
  static constexpr int block_size = 64;

  View net;
  CellWalk walk;
  Interrupt* interrupt;

  // The slots wait in the place of the strong bonds. It also counts those that lack room.
  TESSERA_DEVICE int list_near_slots(int slot, const Place& own, Span room) const {
    const SlotState& state = *net.slots.state;
    const double longest = longest_range(net.tables, own.element);
    const float reach =
        (static_cast<float>(longest) + 2 * bit_cast<float>(state.largest_displacement)) *
        state.box_shrinkage;
    const auto is_within = [&](int other, double range) {
      return norm_sq(load(net.places + other).position - own.position) < square(range);
    };
    int count = 0;
    walk.around(
        slot, reach, [&](int other) { return is_within(other, longest); },
        [&](int other) {
          const int element = load(&net.places[other].element);
          if (!is_within(other, load(&net.tables.bond(own.element, element).range))) return;
          if (count < room.count) net.strong_bonds[room.first + count] = other;
          ++count;
        });
    return count;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int slot = thread.global_index();
    const Span room = slot < net.site_count ? load(net.rooms + slot) : Span{};
    const Place own = room.count > 0 ? load(net.places + slot) : Place{};
    const int near = room.count > 0 ? list_near_slots(slot, own, room) : 0;
    // Or the lanes would go through the costly part one by one.
    thread.sync_warp();
    if (near > room.count) return raise_interrupt(interrupt, InterruptCause::overflow);
    if (room.count == 0) {
      if (slot < net.site_count)
        net.sites[slot] = {{}, -1, walk.holds(slot) ? load(net.slots.id + slot) : 0};
      return;
    }
    const General& general = net.tables.general;
    int count = 0;
    double sum = 0;
#pragma unroll 1
    for (int k = 0; k < near; ++k) {
      const Place other = load(net.places + net.strong_bonds[room.first + k]);
      const Vec3d vector = other.position - own.position;
      const double length = std::sqrt(norm_sq(vector));
      const RawOrders raw =
          raw_orders(general, net.tables.bond(own.element, other.element), length);
      if (raw.total.value < 0 || length > general.longest_bond) continue;
      const int bond = room.first + count++;
      net.bonds[bond] = {vector, other.site, other.element};
      net.orders[bond] = {raw.total.value, 0, raw.pi.value, raw.double_pi.value};
      net.length_slopes[bond] = {raw.total.slope, 0};
      sum += raw.total.value;
    }
    net.sites[slot] = {{room.first, count}, own.element, load(net.slots.id + slot)};
    net.raw_valences[slot] = raw_valence(general, net.tables.elements[own.element], sum);
    net.strong_counts[slot] = 0;
    net.sum_slopes[slot] = 0;
    net.raw_slopes[slot] = {};
  }
};

// The one value of a reduction over the ranks.
struct AnyOverflow {
  Interrupt* interrupt;

  TESSERA_DEVICE double read(int /*index*/) const {
    return interrupt->cause == static_cast<int>(InterruptCause::overflow) ? 1 : 0;
  }
  TESSERA_DEVICE void write(int /*index*/, double any) const {
    if (any > 0) raise_interrupt(interrupt, InterruptCause::overflow);
  }
};

struct CorrectOrders {
  static constexpr int block_size = 128;

  View net;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Team team(thread, net.sites, net.site_count);
    const General& general = net.tables.general;
    const auto kept = [](double order) { return order < negligible_order ? 0 : order; };
    double sum = 0;
    team.for_each_bond([&](int index) {
      const Bond bond = load(net.bonds + index);
      const Orders raw = net.orders[index];
      const Corrections corrections(general, net.tables.bond(team.site.element, bond.element),
                                    raw.total, load(net.raw_valences + team.index),
                                    load(net.raw_valences + bond.site));
      const double total = raw.total * corrections.on_total();
      const double pi = raw.pi * corrections.on_pi();
      const double double_pi = raw.double_pi * corrections.on_pi();
      net.orders[index] = {kept(total), kept(total - (pi + double_pi)), kept(pi), kept(double_pi)};
      net.order_slopes[index] = {};
      sum += kept(total);
      if (kept(total) <= general.strong_order) return;
      const int place = atomic_add(net.strong_counts + team.index, 1);
      net.strong_bonds[team.site.bonds.first + place] = index;
    });
    sum = Team::sum(thread, sum);
    if (!team.leads()) return;
    const Element& element = net.tables.elements[team.site.element];
    const LonePairs pairs = lone_pairs(general, element, sum);
    net.valences[team.index] = {sum,
                                sum - element.valency,
                                {element.is_light != 0 ? pairs.deficit : 0, -pairs.count.slope}};
    net.lone_pairs[team.index] = pairs.count.value;
  }
};

// Only counts the partners for which there is no room.
struct ReportBonds {
  View net;
  double least_order;
  BondReport::Atom* atoms;
  BondReport::Partner* partners;
  int capacity;

  TESSERA_DEVICE void operator()(int atom) const {
    const Site site = net.sites[atom];
    atoms[atom] = {site.id, 0, 0};
    if (site.element < 0) return;
    atoms[atom] = {site.id, net.valences[atom].sum, net.lone_pairs[atom]};
    for (int bond = site.bonds.first; bond < site.bonds.first + site.bonds.count; ++bond) {
      const double order = net.orders[bond].total;
      if (order < least_order) continue;
      const int place = atomic_add(&net.counts->reported, 1);
      if (place < capacity) partners[place] = {site.id, net.sites[net.bonds[bond].site].id, order};
    }
  }
};

constexpr const char* by_atom = "ReaxFF atoms";
constexpr const char* by_bond = "ReaxFF bonds";

}  // namespace

BondNetwork::BondNetwork(System& system)
    : system_(system),
      counts_(system.device, by_atom),
      places_(system.device, by_atom),
      rooms_(system.device, by_atom),
      sites_(system.device, by_atom),
      raw_valences_(system.device, by_atom),
      valences_(system.device, by_atom),
      lone_pairs_(system.device, by_atom),
      strong_counts_(system.device, by_atom),
      sum_slopes_(system.device, by_atom),
      raw_slopes_(system.device, by_atom),
      bonds_(system.device, by_bond),
      orders_(system.device, by_bond),
      order_slopes_(system.device, by_bond),
      length_slopes_(system.device, by_bond),
      strong_bonds_(system.device, by_bond),
      axes_(system.device, by_bond),
      donors_(system.device, by_bond),
      reported_atoms_(system.device, by_atom),
      reported_partners_(system.device, by_bond) {
  counts_.upload(system.stream, {Counts{}});
}

// What report() reads is kept, since output may come between this and the next evaluation.
void BondNetwork::reserve() {
  Stream& stream = system_.stream;
  places_.reserve(system_.slots.capacity());

  site_count_ = system_.ranks.several() ? system_.slots.capacity() : system_.atoms.count();
  rooms_.reserve(site_count_);
  sites_.grow(stream, site_count_);
  raw_valences_.reserve(site_count_);
  valences_.grow(stream, site_count_);
  lone_pairs_.grow(stream, site_count_);
  strong_counts_.reserve(site_count_);
  sum_slopes_.reserve(site_count_);
  raw_slopes_.reserve(site_count_);

  const int allotted = counts_.download(stream, 1)[0].allotted;
  if (allotted > capacity_) capacity_ = static_cast<int>(headroom * allotted);
  bonds_.grow(stream, capacity_);
  orders_.grow(stream, capacity_);
  order_slopes_.reserve(capacity_);
  length_slopes_.reserve(capacity_);
  strong_bonds_.reserve(capacity_);
  axes_.reserve(capacity_);
  donors_.reserve(capacity_);
}

void BondNetwork::rebuild(Stream& stream, const Tables& tables, const Exclusions& exclusions) {
  const CellWalk walk{system_.atoms.view(), system_.slots.view(), exclusions.view()};
  for_each(stream, 1, Reset<int>{&counts_.data()->allotted});
  launch_threads(stream, site_count_, AllotRoom{view(tables), walk, system_.slots.ranges().skin});
  for_each(stream, 1, CheckRoom{counts_.data(), capacity_, system_.interrupt.data()});
}

void BondNetwork::find_bonds(Stream& stream, const Tables& tables, const Exclusions& exclusions) {
  const CellWalk walk{system_.atoms.view(), system_.slots.view(), exclusions.view()};
  const View net = view(tables);
  for_each(stream, max(system_.slots.capacity(), 1), PlaceSlots{net, walk});
  launch_threads(stream, site_count_, FindBonds{net, walk, system_.interrupt.data()});
  launch_threads(stream, std::int64_t{site_count_} * team_size, CorrectOrders{net});
}

void BondNetwork::share_overflow(Stream& stream) {
  if (!system_.ranks.several()) return;
  system_.ranks.all_reduce().run(stream, Fold::largest, 1, AnyOverflow{system_.interrupt.data()});
}

BondReport BondNetwork::report(double least_order) {
  Stream& stream = system_.stream;
  Counts counts = counts_.download(stream, 1)[0];
  reported_atoms_.reserve(counts.owned);
  while (true) {
    const auto capacity = static_cast<int>(reported_partners_.capacity());
    for_each(stream, 1, Reset<int>{&counts_.data()->reported});
    for_each(stream, counts.owned,
             ReportBonds{view({}), least_order, reported_atoms_.data(), reported_partners_.data(),
                         capacity});
    counts = counts_.download(stream, 1)[0];
    if (counts.reported <= capacity) break;
    reported_partners_.reserve(counts.reported);
  }
  return {reported_atoms_.download(stream, counts.owned),
          reported_partners_.download(stream, counts.reported)};
}

View BondNetwork::view(const Tables& tables) const {
  return {tables,
          system_.slots.view(),
          site_count_,
          counts_.data(),
          places_.data(),
          rooms_.data(),
          sites_.data(),
          raw_valences_.data(),
          valences_.data(),
          lone_pairs_.data(),
          strong_counts_.data(),
          sum_slopes_.data(),
          raw_slopes_.data(),
          bonds_.data(),
          orders_.data(),
          order_slopes_.data(),
          length_slopes_.data(),
          strong_bonds_.data(),
          axes_.data(),
          donors_.data()};
}

}  // namespace tessera::reaxff
