// The rebuild of the slots: owned atoms and ghosts are counted into cells, and then ordered within
// each. One thread handles one slot or cell. The ghost count stays on the device, so the kernels
// run over the whole capacity.
#include "lib/atoms/slots.h"

#include "lib/atoms/ghost_depth.h"
#include "lib/atoms/wrap.h"
#include "lib/runtime/error.h"

namespace tessera {
namespace {

constexpr double ghost_headroom = 1.15;

// The input of the sort. Its entries are the owned atoms, then the ghosts in the order found.
struct Unsorted {
  KeyValue* cell_places;  // each entry's key, and its place in the count of its cell
  int* cell_counts;
  Ghost* ghosts;
  int ghost_capacity;
};

struct BeginRebuild {
  const Box* box;
  Region gridded;
  GridShape shape;
  Shell shell;
  double reach;
  BoxLimits limits;
  Slots::View slots;
  Unsorted unsorted;
  Interrupt* interrupt;

  // In a box that has collapsed, even counting the images would overflow or never end.
  TESSERA_DEVICE bool surely_too_many_ghosts() const {
    if (shell == Shell::none) return false;
    const Vec3d growth = box->fractional_margin(2 * reach) * box->periodic.as<double>();
    const double copies =
        std::floor(1 + growth.x) * std::floor(1 + growth.y) * std::floor(1 + growth.z);
    return !(slots.owned * (copies - 1) / 4 <= unsorted.ghost_capacity);
  }

  TESSERA_DEVICE void operator()(int cell) const {
    unsorted.cell_counts[cell] = 0;
    if (cell != 0) return;
    *slots.state = {*box, CellGrid::over(gridded.within(*box), shape), 0, 0, 0, 1.0F, 0};
    if (surely_too_many_ghosts()) raise_interrupt(interrupt, InterruptCause::overflow);
    if (limits.has_blown_up(*box)) raise_interrupt(interrupt, InterruptCause::exploded_box);
  }
};

struct WrapAndFindGhosts {
  static constexpr int block_size = 128;
  AtomStore::View atoms;
  Slots::View slots;
  bool wraps;
  Region occupied;
  Ranges ranges;
  GhostDepth depth;
  Unsorted unsorted;
  Interrupt* interrupt;

  TESSERA_DEVICE bool wrap_into_box(int atom, Vec3d& position) const {
    const Vec3d at = atoms.box->fractional(position);
    if (!check_in_reach(atoms, ranges, atom, at, interrupt)) return false;
    wrap(atoms, atom, boxes_crossed(at) * atoms.box->periodic, position);
    return true;
  }

  TESSERA_DEVICE void count_in(int entry, std::uint32_t key) const {
    const int fine_bits = slots.state->grid.shape.fine_bits;
    unsorted.cell_places[entry] = {key, atomic_add(unsorted.cell_counts + (key >> fine_bits), 1)};
  }

  template <class Visit>
  TESSERA_DEVICE void for_each_image(int atom, Vec3d position, Visit visit) const {
    const auto [reach, shell] = depth.of(atom);
    if (shell == Shell::none) return;
    const Box& box = slots.state->box;
    const auto [first, last] =
        ImageRange(box.periodic, occupied, box.fractional_margin(reach * (1 + 1e-9)),
                   box.fractional(position));
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          const Ghost ghost{atom, {x, y, z}};
          const bool itself = atom < atoms.count && ghost.shift == Vec3i{};
          if (shell == Shell::full ? !itself : slots.in_half_shell(ghost)) visit(ghost.shift);
        }
      }
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    SlotState* state = slots.state;
    const CellGrid& grid = state->grid;
    Vec3d position{};
    int images = 0;
    const int remote = atom - atoms.count;
    if (remote < 0 || (remote < atoms.remotes && !slots.remotes.is_vacant(remote))) {
      position = atoms.position[atom];
      const bool valid = !wraps || wrap_into_box(atom, position);
      if (valid && atom < atoms.count) count_in(atom, grid.key(position));
      if (valid) for_each_image(atom, position, [&](Vec3i) { ++images; });
    }

    int ghost = claim(thread, &state->ghosts, images);
    if (images == 0 || ghost < 0 || ghost > unsorted.ghost_capacity - images) return;
    for_each_image(atom, position, [&](Vec3i shift) {
      unsorted.ghosts[ghost] = {atom, shift};
      count_in(atoms.count + ghost,
               grid.shape.first_ghost_key() + grid.key(position + state->box.translation(shift)));
      ++ghost;
    });
  }
};

struct Permutation {
  KeyValue* binned_entries;  // cell by cell, in no order within one
  std::uint32_t* sorted_keys;
  int* sorted_entries;
  int* new_index;
  int* new_host_index;
  Vec3d* new_velocity;
  AtomProperties* new_properties;
};

struct PutInCells {
  Slots::View slots;
  int fine_bits;
  Unsorted unsorted;
  KeyValue* binned_entries;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int entry) const {
    const int ghosts = slots.state->ghosts;
    if (ghosts < 0 || ghosts > unsorted.ghost_capacity) {
      if (entry == 0) raise_interrupt(interrupt, InterruptCause::overflow);
    } else if (entry < slots.owned + ghosts) {
      const auto [key, place] = load(unsorted.cell_places + entry);
      binned_entries[load(slots.cell_start + (key >> fine_bits)) + place] = {key, entry};
    }
  }
};

struct OrderCells {
  // The order within a cell serves speed alone, so a crowded one is ordered in parts.
  static constexpr int most_compared = 1024;
  AtomStore::View atoms;
  Slots::View slots;
  int fine_bits;
  Permutation permutation;

  TESSERA_DEVICE void operator()(int place) const {
    if (place >= slots.owned + slots.state->ghosts) return;
    const auto [key, entry] = load(permutation.binned_entries + place);
    const int* cell = slots.cell_start + (key >> fine_bits);
    const int begin = place - (place - load(cell)) % most_compared;
    const int end = min(load(cell + 1), begin + most_compared);
    int slot = begin;
    for (int k = begin; k < end; ++k) {
      const KeyValue other = load(permutation.binned_entries + k);
      slot += other.key < key || (other.key == key && other.value < entry) ? 1 : 0;
    }
    permutation.sorted_keys[slot] = key;
    permutation.sorted_entries[slot] = entry;
    if (slot >= slots.owned) return;
    permutation.new_index[entry] = slot;
    permutation.new_host_index[slot] = atoms.host_index[entry];
    permutation.new_properties[slot] = atoms.properties_of(entry);
    slots.reference[slot] = atoms.position[entry];
    if (atoms.velocity != nullptr) permutation.new_velocity[slot] = atoms.velocity[entry];
  }
};

struct FillSlots {
  AtomStore::View atoms;
  Slots::View slots;
  Permutation permutation;
  const Ghost* unsorted_ghosts;

  TESSERA_DEVICE void operator()(int slot) const {
    if (slot >= slots.owned + slots.state->ghosts) return;
    int source = slot;
    if (slot >= slots.owned) {
      const Ghost ghost = unsorted_ghosts[permutation.sorted_entries[slot] - slots.owned];
      const bool of_remote = ghost.source >= slots.owned;
      source = of_remote ? ghost.source : permutation.new_index[ghost.source];
      slots.ghosts[slot - slots.owned] = {source, ghost.shift};
      slots.reference[slot] = (of_remote ? atoms.position : slots.reference)[source] +
                              slots.state->box.translation(ghost.shift);
      if (of_remote) atomic_or(slots.remotes.uses + (source - slots.owned), remote_use::pairs);
    }
    const AtomProperties properties = source < slots.owned
                                          ? load(permutation.new_properties + source)
                                          : atoms.properties_of(source);
    slots.info[slot] = {properties.type, source};
    slots.id[slot] = properties.id;
    if (slot >= slots.owned) return;

    atoms.position[slot] = slots.reference[slot];
    if (atoms.velocity != nullptr) atoms.velocity[slot] = permutation.new_velocity[slot];
    atoms.set_properties(slot, properties);
    atoms.place(slot, permutation.new_host_index[slot]);
  }
};

double expected_ghosts(const Box& box, int atoms, double reach, Shell shell) {
  if (shell == Shell::none) return 0;
  const Vec3d growth = box.fractional_margin(2 * reach) * box.periodic.as<double>();
  const double images = (1 + growth.x) * (1 + growth.y) * (1 + growth.z) - 1;
  return atoms * images * (shell == Shell::half ? 0.5 : 1.0);
}

// Along an axis that the rank spans, the grid has layers of its own for the periodic images.
Region with_room_for_remotes(const Region& subdomain, Vec3d margin) {
  for (int axis = 0; axis < 3; ++axis) {
    if (subdomain.spans(axis)) margin.set(axis, 0);
  }
  return {subdomain.lo - margin, subdomain.hi + margin};
}

}  // namespace

Slots::Slots(Device& device, const Halo& halo)
    : halo_(halo),
      state_(device, "cells"),
      reference_(device, "positions at rebuild"),
      info_(device, "slots"),
      id_(device, "slots"),
      ghosts_(device, "ghosts"),
      unsorted_ghosts_(device, "ghosts"),
      cells_(device, "cells"),
      cell_places_(device, "atom sort"),
      binned_entries_(device, "atom sort"),
      sorted_keys_(device, "atom sort"),
      sorted_entries_(device, "atom sort"),
      new_index_(device, "atom sort"),
      new_host_index_(device, "atom sort") {}

void Slots::reserve(Stream& stream, const AtomStore& atoms, const Ranges& ranges, Shell shell,
                    double density) {
  const Box& box = atoms.host_box();
  if (box_limits_.has_blown_up(box)) {
    throw SharedError(
        "The box has blown up - simulation unstable. Check the target pressure and the damping "
        "times, or use a shorter time step");
  }
  if (box_limits_.has_collapsed(box, ranges.reach())) {
    throw SharedError(
        "The box has collapsed - simulation unstable. Check the target pressure, the damping times "
        "and the rates of fix deform");
  }
  if (state_.capacity() == 0) state_.upload(stream, {SlotState{}});
  const int last_ghosts = state_.download(stream, 1)[0].ghosts;
  const double expected =
      atoms.view().remotes + expected_ghosts(box, atoms.count(), ranges.short_reach(), shell);
  const double ghosts = ghost_headroom * max<double>(expected, last_ghosts) + warp_size;
  if (!(atoms.count() + ghosts < 0x1p30)) {
    throw Error(
        "the atoms and their periodic images are over the limit of 2^30 for a rank. Use more ranks "
        "or a shorter cutoff, or check that the box has not collapsed, which makes a simulation "
        "unstable");
  }
  ranges_ = ranges;
  shell_ = shell;
  owned_ = atoms.count();
  ghost_capacity_ = static_cast<int>(ghosts);
  gridded_ = with_room_for_remotes(halo_.home().subdomain,
                                   box.fractional_margin(ranges.short_reach() + ranges.leeway));
  shape_ = GridShape::choose(gridded_.within(box), owned_, density,
                             shell == Shell::none ? 0 : ranges.short_reach());

  reference_.reserve(capacity());
  info_.reserve(capacity());
  id_.reserve(capacity());
  ghosts_.reserve(ghost_capacity_);
  unsorted_ghosts_.reserve(ghost_capacity_);
  cells_.reserve(2 * shape_.cell_count());
  // The scan over the counts runs during an interrupt too, when no kernel has cleared them.
  stream.zero(cells_.counts(), cells_.size() * sizeof(int));
  cell_places_.reserve(capacity());
  binned_entries_.reserve(capacity());
  sorted_keys_.reserve(capacity());
  sorted_entries_.reserve(capacity());
  new_index_.reserve(owned_);
  new_host_index_.reserve(owned_);
}

void Slots::rebuild(Stream& stream, const AtomStore& atoms, Interrupt* interrupt) {
  const AtomStore::View store = atoms.view();
  const Unsorted unsorted{cell_places_.data(), cells_.counts(), unsorted_ghosts_.data(),
                          ghost_capacity_};
  const Permutation permutation{
      binned_entries_.data(), sorted_keys_.data(), sorted_entries_.data(),  new_index_.data(),
      new_host_index_.data(), atoms.scratch(),     atoms.property_scratch()};
  for_each(stream, cells_.size(),
           BeginRebuild{store.box, gridded_, shape_, shell_, ranges_.short_reach(), box_limits_,
                        view(), unsorted, interrupt});
  launch_threads(stream, atoms.with_remotes(),
                 WrapAndFindGhosts{store,
                                   view(),
                                   !halo_.in_use(),
                                   halo_.occupied(),
                                   ranges_,
                                   {atoms, ranges_, shell_},
                                   unsorted,
                                   interrupt});
  cells_.add_up(stream);
  for_each(stream, capacity(),
           PutInCells{view(), shape_.fine_bits, unsorted, binned_entries_.data(), interrupt});
  for_each(stream, capacity(), OrderCells{store, view(), shape_.fine_bits, permutation});
  for_each(stream, capacity(), FillSlots{store, view(), permutation, unsorted_ghosts_.data()});
  atoms.sort_other_fields(stream, sorted_entries_.data());
}

Slots::View Slots::view() const {
  return {owned_,         state_.data(),   reference_.data(),   info_.data(), id_.data(),
          ghosts_.data(), cells_.starts(), sorted_keys_.data(), halo_.view()};
}

}  // namespace tessera
