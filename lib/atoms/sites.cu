// The rebuild of the sites: one sort orders owned atoms and ghosts together. One thread handles one
// site or cell. The ghost count stays on the device, so the sort runs over the whole capacity.
#include "atoms/sites.h"

#include "atoms/wrap.h"
#include "runtime/error.h"

namespace tessera {
namespace {

constexpr double ghost_headroom = 1.15;

struct Unsorted {
  std::uint32_t* keys;
  int* entries;
  Ghost* ghosts;
  int ghost_capacity;
};

struct BeginRebuild {
  const Box* box;
  Region gridded;
  GridShape shape;
  Shell shell;
  double reach;
  Sites::View sites;
  Unsorted unsorted;
  Halt* halt;

  // In a box that has collapsed, even counting the images would overflow or never end.
  TESSERA_DEVICE bool surely_too_many_ghosts() const {
    if (shell == Shell::none) return false;
    const Vec3d growth = box->fractional_margin(2 * reach) * box->periodic.as<double>();
    const double copies =
        std::floor(1 + growth.x) * std::floor(1 + growth.y) * std::floor(1 + growth.z);
    return !(sites.owned * (copies - 1) / 4 <= unsorted.ghost_capacity);
  }

  TESSERA_DEVICE void operator()(int ghost) const {
    if (ghost == 0) {
      *sites.state = {*box, CellGrid::over(gridded.within(*box), shape), 0, 0, 1.0F};
      if (surely_too_many_ghosts()) raise_halt(halt, HaltCause::overflow);
    }
    unsorted.keys[sites.owned + ghost] = shape.unused_key();
    unsorted.entries[sites.owned + ghost] = sites.owned + ghost;
  }
};

struct WrapAndFindGhosts {
  static constexpr int block_size = 128;
  AtomStore::View atoms;
  Sites::View sites;
  bool wraps;
  Region occupied;
  Ranges ranges;
  Shell shell;
  Unsorted unsorted;
  Halt* halt;

  TESSERA_DEVICE bool wrap_into_box(int atom, Vec3d& position) const {
    const Vec3d at = atoms.box->fractional(position);
    if (!check_in_reach(atoms, ranges, atom, at, halt)) return false;
    const Vec3d boxes{std::floor(at.x), std::floor(at.y), std::floor(at.z)};
    wrap(atoms, atom, boxes.as<int>() * atoms.box->periodic, position);
    return true;
  }

  template <class Visit>
  TESSERA_DEVICE void for_each_image(int atom, Vec3d position, Visit visit) const {
    if (shell == Shell::none) return;
    const Box& box = sites.state->box;
    const auto [first, last] =
        ImageRange(box.periodic, occupied, box.fractional_margin(ranges.reach() * (1 + 1e-9)),
                   box.fractional(position));
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          const Ghost ghost{atom, {x, y, z}};
          const bool itself = atom < atoms.count && ghost.shift == Vec3i{};
          if (shell == Shell::full ? !itself : sites.in_half_shell(ghost)) visit(ghost.shift);
        }
      }
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    SiteState* state = sites.state;
    const CellGrid& grid = state->grid;
    Vec3d position{};
    int images = 0;
    if (atom < atoms.count + atoms.guests) {
      position = atoms.position[atom];
      const bool valid = !wraps || wrap_into_box(atom, position);
      if (atom < atoms.count) {
        unsorted.keys[atom] = valid ? grid.key(position) : 0;
        unsorted.entries[atom] = atom;
      }
      if (valid) for_each_image(atom, position, [&](Vec3i) { ++images; });
    }

    int ghost = claim(thread, &state->ghosts, images);
    if (images == 0 || ghost < 0 || ghost > unsorted.ghost_capacity - images) return;
    for_each_image(atom, position, [&](Vec3i shift) {
      unsorted.ghosts[ghost] = {atom, shift};
      unsorted.keys[atoms.count + ghost] =
          grid.shape.first_ghost_key() + grid.key(position + state->box.translation(shift));
      ++ghost;
    });
  }
};

struct Permutation {
  const int* sorted_entries;
  int* new_index;
  int* new_host_index;
  Vec3d* new_velocity;
};

// Touches nothing in the atom store, so that it may halt half way.
struct GatherOwned {
  AtomStore::View atoms;
  Sites::View sites;
  Permutation permutation;
  int ghost_capacity;
  Halt* halt;

  TESSERA_DEVICE void operator()(int atom) const {
    const int ghosts = sites.state->ghosts;
    if (atom == 0 && (ghosts < 0 || ghosts > ghost_capacity)) raise_halt(halt, HaltCause::overflow);
    const int old = permutation.sorted_entries[atom];
    permutation.new_index[old] = atom;
    permutation.new_host_index[atom] = atoms.host_index[old];
    sites.reference[atom] = atoms.position[old];
    if (atoms.velocity != nullptr) permutation.new_velocity[atom] = atoms.velocity[old];
  }
};

struct FillSites {
  AtomStore::View atoms;
  Sites::View sites;
  Permutation permutation;
  const Ghost* unsorted_ghosts;

  TESSERA_DEVICE void operator()(int site) const {
    if (site >= sites.owned + sites.state->ghosts) return;
    int source = site;
    if (site >= sites.owned) {
      const Ghost ghost = unsorted_ghosts[permutation.sorted_entries[site] - sites.owned];
      const bool of_guest = ghost.source >= sites.owned;
      source = of_guest ? ghost.source : permutation.new_index[ghost.source];
      sites.ghosts[site - sites.owned] = {source, ghost.shift};
      sites.reference[site] = (of_guest ? atoms.position : sites.reference)[source] +
                              sites.state->box.translation(ghost.shift);
      if (of_guest) atomic_or(sites.guests.uses + (source - sites.owned), guest_use::pairs);
    }
    const int host = source < sites.owned ? permutation.new_host_index[source] : source;
    const AtomProperties properties = load(atoms.properties + host);
    sites.info[site] = {properties.type, source};
    sites.id[site] = properties.id;
    if (site >= sites.owned) return;

    atoms.position[site] = sites.reference[site];
    if (atoms.velocity != nullptr) atoms.velocity[site] = permutation.new_velocity[site];
    atoms.place(site, host, properties);
  }
};

struct FindCellStarts {
  Sites::View sites;
  int capacity;
  int fine_bits;

  TESSERA_DEVICE void operator()(int cell) const {
    sites.cell_start[cell] =
        lower_bound(sites.keys, capacity, static_cast<std::uint32_t>(cell) << fine_bits);
  }
};

double expected_ghosts(const Box& box, int atoms, double reach, Shell shell) {
  if (shell == Shell::none) return 0;
  const Vec3d growth = box.fractional_margin(2 * reach) * box.periodic.as<double>();
  const double images = (1 + growth.x) * (1 + growth.y) * (1 + growth.z) - 1;
  return atoms * images * (shell == Shell::half ? 0.5 : 1.0);
}

// Along an axis that the rank spans, the grid has layers of its own for the periodic images.
Region with_room_for_guests(const Region& subdomain, Vec3d margin) {
  for (int axis = 0; axis < 3; ++axis) {
    if (subdomain.spans(axis)) margin.set(axis, 0);
  }
  return {subdomain.lo - margin, subdomain.hi + margin};
}

}  // namespace

Sites::Sites(Device& device, const Halo& halo)
    : halo_(halo),
      state_(device, "cells"),
      reference_(device, "positions at rebuild"),
      info_(device, "sites"),
      id_(device, "sites"),
      ghosts_(device, "ghosts"),
      unsorted_ghosts_(device, "ghosts"),
      cell_start_(device, "cells"),
      new_index_(device, "atom sort"),
      new_host_index_(device, "atom sort"),
      sorter_(device, "atom sort") {}

void Sites::reserve(Stream& stream, const AtomStore& atoms, const Ranges& ranges, Shell shell,
                    double density) {
  const Box& box = atoms.host_box();
  if (state_.capacity() == 0) state_.upload(stream, {SiteState{}});
  const int last_ghosts = state_.download(stream, 1)[0].ghosts;
  const double expected =
      atoms.view().guests + expected_ghosts(box, atoms.count(), ranges.reach(), shell);
  const double ghosts = ghost_headroom * max<double>(expected, last_ghosts) + warp_size;
  if (!(atoms.count() + ghosts < 0x1p30)) {
    throw Error(
        "the atoms and their periodic images are over the limit of 2^30 for a rank. Use more ranks "
        "or a shorter cutoff, or check that the box has not collapsed");
  }
  ranges_ = ranges;
  shell_ = shell;
  owned_ = atoms.count();
  ghost_capacity_ = static_cast<int>(ghosts);
  gridded_ = with_room_for_guests(halo_.home().subdomain, box.fractional_margin(ranges.reach()));
  shape_ = GridShape::choose(gridded_.within(box), owned_, density,
                             shell == Shell::none ? 0 : ranges.reach());

  reference_.reserve(capacity());
  info_.reserve(capacity());
  id_.reserve(capacity());
  ghosts_.reserve(ghost_capacity_);
  unsorted_ghosts_.reserve(ghost_capacity_);
  cell_start_.reserve(2 * shape_.cell_count() + 1);
  new_index_.reserve(owned_);
  new_host_index_.reserve(owned_);
  sorter_.reserve(capacity());
}

void Sites::rebuild(Stream& stream, const AtomStore& atoms, Halt* halt) {
  const AtomStore::View store = atoms.view();
  const Unsorted unsorted{sorter_.keys(), sorter_.values(), unsorted_ghosts_.data(),
                          ghost_capacity_};
  const Permutation permutation{sorter_.sorted_values(), new_index_.data(), new_host_index_.data(),
                                atoms.scratch()};
  for_each(
      stream, ghost_capacity_,
      BeginRebuild{store.box, gridded_, shape_, shell_, ranges_.reach(), view(), unsorted, halt});
  launch_threads(stream, atoms.with_guests(),
                 WrapAndFindGhosts{store, view(), !halo_.in_use(), halo_.occupied(), ranges_,
                                   shell_, unsorted, halt});
  sorter_.sort(stream, shape_.key_bits());
  for_each(stream, owned_, GatherOwned{store, view(), permutation, ghost_capacity_, halt});
  for_each(stream, capacity(), FillSites{store, view(), permutation, unsorted_ghosts_.data()});
  for_each(stream, 2 * shape_.cell_count() + 1,
           FindCellStarts{view(), capacity(), shape_.fine_bits});
}

Sites::View Sites::view() const {
  return {owned_,         state_.data(),      reference_.data(),     info_.data(), id_.data(),
          ghosts_.data(), cell_start_.data(), sorter_.sorted_keys(), halo_.view()};
}

}  // namespace tessera
