// One warp unpacks one atom's row, a lane taking one entry at a time. The host's ghosts are not the
// device's, and the device may have wrapped the atom, so an entry stands for the site that has its
// ID and lies at the same separation from the atom.
#include "neighbor/host_list.h"

#include "neighbor/column_search.h"

namespace tessera {
namespace {

// Of the list's reach: far above round-off, and far below the distance between two images.
constexpr double match_tolerance = 1e-4;

struct UnpackRows {
  static constexpr int block_size = 128;
  static constexpr int no_match = -1;
  AtomStore::View atoms;
  Sites::View sites;
  Exclusions::View exclusions;
  const PackedList::Site* host_sites;
  const PackedList::Row* rows;
  const Neighbor* entries;
  double reach;
  AtomList::View list;

  TESSERA_DEVICE int site_at(Vec3d position, int id) const {
    const CellGrid& grid = sites.state->grid;
    const double tolerance = match_tolerance * reach;
    const ColumnSearch columns(grid, position, {}, {}, static_cast<float>(tolerance));
    for (int z = columns.first(2); z <= columns.last(2); ++z) {
      for (int y = columns.first(1); y <= columns.last(1); ++y) {
        const ColumnSearch::Cells cells = columns.cells(y, z);
        // The owned sites, then the ghosts.
        for (int table = 0; table < 2; ++table) {
          const SiteRun run = cells.run(sites.cell_start + table * grid.shape.cell_count());
          for (int site = run.begin; site < run.end; ++site) {
            if (load(sites.id + site) != id) continue;
            if (norm_sq(load(sites.reference + site) - position) <= square(tolerance)) return site;
          }
        }
      }
    }
    return no_match;
  }

  TESSERA_DEVICE int site_of(int atom, int host, Neighbor entry) const {
    const PackedList::Site other = host_sites[entry.site()];
    const Vec3d separation = other.position - host_sites[host].position;
    if (!(norm_sq(separation) < square(reach) * (1 + 1e-12))) return no_match;
    const int site = site_at(load(sites.reference + atom) + separation, other.id);
    if (site == no_match || exclusions.type_pairs == nullptr) return site;
    const int type_pair = sites.info[atom].type * exclusions.types + sites.info[site].type;
    return exclusions.type_pairs[type_pair] != 0 ? no_match : site;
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
      const int site = has_entry ? site_of(atom, host, entry) : no_match;
      const unsigned kept = thread.ballot(site != no_match);
      if (site != no_match) {
        const int index = count + count_bits(kept & ((1U << lane) - 1));
        list.entry(atom, index) = Neighbor::of(site, entry.kind());
      }
      count += count_bits(kept);
    }

    if (count + lane < divide_up(count, NeighborBatch::size) * NeighborBatch::size) {
      list.entry(atom, count + lane) = Neighbor::of(atom, PairKind::plain);
    }
    if (lane != 0) return;
    list.counts[atom] = count;
    // An offloaded evaluation is never split, so nothing is gained by knowing better.
    if (atom % warp_size == 0) list.near_ghosts[atom / warp_size] = 1;
  }
};

}  // namespace

HostList::HostList(System& system)
    : system_(system),
      sites_(system.device, "host list"),
      rows_(system.device, "host list"),
      entries_(system.device, "host list") {}

void HostList::upload(const PackedList& packed) {
  sites_.upload(system_.stream, packed.sites);
  rows_.upload(system_.stream, packed.rows);
  entries_.upload(system_.stream, packed.entries);
  longest_row_ = 0;
  for (const PackedList::Row& row : packed.rows) longest_row_ = max(longest_row_, row.count);
}

void HostList::unpack(Stream& stream, double cutoff, const Exclusions& exclusions,
                      const AtomList& list) const {
  launch_threads(
      stream, std::int64_t{system_.atoms.count()} * warp_size,
      UnpackRows{system_.atoms.view(), system_.sites.view(), exclusions.view(), sites_.data(),
                 rows_.data(), entries_.data(), cutoff + system_.sites.ranges().skin, list.view()});
}

}  // namespace tessera
