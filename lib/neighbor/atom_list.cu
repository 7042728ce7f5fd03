// One thread builds one atom's list from the runs of sites in the columns around it.
#include "neighbor/atom_list.h"

#include "atoms/raise_halt.h"
#include "neighbor/column_search.h"
#include "neighbor/special_pairs.h"

namespace tessera {
namespace {

constexpr double headroom = 1.15;
// Atoms get more lanes until each multiprocessor has this many threads (measured on an H100).
constexpr int threads_per_multiprocessor = 384;
constexpr int min_neighbors_per_lane = 6;

struct BuildAtomLists {
  static constexpr int block_size = 64;
  static constexpr int resident_blocks = 12;
  static constexpr int batch = 4;
  AtomStore::View atoms;
  Sites::View sites;
  Exclusions::View exclusions;
  double reach;
  AtomList::View list;
  int* longest;

  TESSERA_DEVICE PairKind classify(int atom, const SpecialPartners& partners, int site) const {
    if (exclusions.any() && exclusions.excludes(atoms.properties_of(atom),
                                                atoms.properties_of(sites.info[site].source))) {
      return PairKind::excluded;
    }
    if (partners.count() == 0) return PairKind::plain;
    return partners.kind_with(sites, atom, site, load(sites.id + site));
  }

  TESSERA_DEVICE int build(int atom, bool& near_ghosts) const {
    const CellGrid& grid = sites.state->grid;
    const Vec3d position = load(sites.reference + atom);
    const ColumnSearch columns(grid, position, {}, {}, static_cast<float>(reach));
    const SpecialPartners partners(atoms, atom);
    const double reach_sq = square(reach) * (1 + 1e-12);
    // Entries leave in whole batches, since scattered four-byte stores would bound the build.
    int count = 0;
    NeighborBatch pending{};
    const auto append = [&](Neighbor neighbor) {
      pending = {{pending.entry[1], pending.entry[2], pending.entry[3], neighbor}};
      if (++count % NeighborBatch::size == 0 && count <= list.capacity()) {
        list.batch(atom, count / NeighborBatch::size - 1) = pending;
      }
    };

    const auto add_run = [&](SiteRun run) {
      for (int first = run.begin; first < run.end; first += batch) {
        // The distances come first, so that their loads are in flight together.
        unsigned near = 0;
#pragma unroll
        for (int k = 0; k < batch; ++k) {
          const Vec3d other = load(sites.reference + min(first + k, run.end - 1));
          near |= norm_sq(other - position) < reach_sq && first + k < run.end ? 1U << k : 0U;
        }
        for (; near != 0; near &= near - 1) {
          const int site = first + count_bits(~near & (near - 1));
          const PairKind kind = site == atom ? PairKind::excluded : classify(atom, partners, site);
          if (kind != PairKind::excluded) append(Neighbor::of(site, kind));
        }
      }
    };

    const int ghost_table = grid.shape.cell_count();
    for (int z = columns.first(2); z <= columns.last(2); ++z) {
      for (int y = columns.first(1); y <= columns.last(1); ++y) {
        const ColumnSearch::Cells cells = columns.cells(y, z);
        if (cells.begin == cells.end) continue;
        const SiteRun owned = cells.run(sites.cell_start);
        const SiteRun ghosts = cells.run(sites.cell_start + ghost_table);
        near_ghosts |= ghosts.begin < ghosts.end;
#pragma unroll 1
        for (int part = 0; part < 2; ++part) add_run(select(part == 0, owned, ghosts));
      }
    }
    list.counts[atom] = min(count, list.capacity());
    while (count % NeighborBatch::size != 0) append(Neighbor::of(atom, PairKind::plain));
    return count;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    bool near_ghosts = false;
    const int count = warp_max(thread, atom < atoms.count ? build(atom, near_ghosts) : 0);
    near_ghosts = thread.ballot(near_ghosts) != 0;
    if (thread.lane() != 0 || atom >= atoms.count) return;
    list.near_ghosts[atom / warp_size] = near_ghosts ? 1 : 0;
    if (count > *longest) atomic_max(longest, count);
  }
};

struct CheckCapacity {
  int* longest;  // of this build, then of the last finished one
  int capacity;
  Halt* halt;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    longest[1] = longest[0];
    longest[0] = 0;
    if (longest[1] > capacity) raise_halt(halt, HaltCause::overflow);
  }
};

}  // namespace

AtomList::AtomList(System& system)
    : system_(system),
      batches_(system.device, "per-atom list"),
      counts_(system.device, "per-atom list"),
      near_ghosts_(system.device, "per-atom list"),
      longest_(system.device, "per-atom list") {
  longest_.upload(system.stream, {0, 0});
}

void AtomList::reserve(double cutoff, int lanes, int entries) {
  cutoff_ = cutoff;
  const int atoms = system_.atoms.count();
  const double reach = cutoff + system_.sites.ranges().skin;
  const double typical = min(system_.density * system_.atoms.host_box().ball_volume(reach),
                             1.0 * system_.sites.capacity());
  // The spread of a liquid's counts, so that a lattice need not regrow as it melts.
  const double longest =
      max(typical + std::sqrt(typical), 1.0 * longest_.download(system_.stream, 2)[1]);

  if (lanes == 0) {
    const std::int64_t enough =
        std::int64_t{threads_per_multiprocessor} * system_.device.properties().multiprocessors;
    lanes = 1;
    while (lanes < warp_size && std::int64_t{atoms} * lanes < enough &&
           2 * lanes * min_neighbors_per_lane <= typical) {
      lanes *= 2;
    }
  }
  lane_bits_ = bits_for(lanes);
  rows_ = divide_up(max(entries, static_cast<int>(headroom * longest) + 2),
                    lanes * NeighborBatch::size);
  batches_.reserve(divide_up<std::size_t>(std::size_t{1} * atoms * lanes, warp_size) * rows_ *
                   warp_size);
  counts_.reserve(atoms);
  near_ghosts_.reserve(divide_up(atoms, warp_size));
}

void AtomList::rebuild(Stream& stream, const Exclusions& exclusions) {
  launch_threads(stream, system_.atoms.count(),
                 BuildAtomLists{system_.atoms.view(), system_.sites.view(), exclusions.view(),
                                cutoff_ + system_.sites.ranges().skin, view(), longest_.data()});
  for_each(stream, 1, CheckCapacity{longest_.data(), view().capacity(), system_.halt.data()});
}

}  // namespace tessera
