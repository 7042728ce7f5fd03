#pragma once

#include "lib/ace/harmonics.h"
#include "lib/ace/views.h"
#include "lib/neighbor/atom_list.h"

namespace tessera {

// A warp finds an atom's neighbours inside the cutoff, and sums its projections, an element of
// neighbours at a time. First each lane puts one neighbour's harmonics in shared memory. Then each
// takes a few quads of projections through all 32, so that a row of the splines is read as a whole.
template <class Real, int highest_l>
struct ProjectNeighbors {
  static constexpr int block_size = warp_size;
  static constexpr int resident_blocks = std::is_same_v<Real, float> ? 20 : 10;
  static constexpr int quads_per_lane = 3;
  using Chunk = AceChunk<Real>;

  struct Shared {
    // An odd length spreads the rows over the banks.
    Quad<Real> harmonics[warp_size][quads_below(highest_l + 1) | 1];
    SplinePlace<Real> places[warp_size];
  };

  AceTables<Real> tables;
  Chunk chunk;
  PairAtoms::View<Real> slots;
  AtomList::View list;
  const int* element_of_type;
  const int* groups;
  int listed_group;

  // Appends them to the `count` that are there, and returns the new count.
  TESSERA_DEVICE int find_neighbors(Thread thread, int element, Real cutoff_sq, int count) const {
    const int atom = chunk.first_atom + thread.block();
    const PairAtom<Real> own = load(slots.atoms + atom);
    const int listed = load(list.counts + atom);
    for (int first = 0; first < listed; first += warp_size) {
      const int index = first + thread.lane();
      const int slot = index < listed ? load(&list.entry(atom, index)).slot() : atom;
      const SlotInfo info = load(slots.info + slot);
      const Vec3<Real> d = load(slots.atoms + slot).relative_to(own, slots.resolution);
      const Real r_sq = norm_sq(d);
      const bool inside =
          slot != atom && r_sq < cutoff_sq && load(element_of_type + info.type) == element;
      const unsigned found = thread.ballot(inside);
      if (inside) {
        const std::size_t place = chunk.first_neighbor(thread.block()) + count +
                                  count_bits(found & lanes_below(thread.lane()));
        const Real r = std::sqrt(r_sq);
        chunk.separations[place] = {d * reciprocal(r), r};
        chunk.neighbors[place] = {info.source, element};
      }
      count += count_bits(found);
    }
    thread.sync_warp();
    return count;
  }

  template <int l>
  TESSERA_DEVICE void write_harmonics(Harmonics<Real, highest_l>& harmonics,
                                      Quad<Real>* row) const {
    harmonics.template advance<l>();
#pragma unroll
    for (int quad = 0; quad < quads_of(l); ++quad) {
      Quad<Real> values;
#pragma unroll
      for (int k = 0; k < quad_size; ++k)
        values.part[k] = harmonics.template value<l>(quad * quad_size + k);
      row[quads_below(l) + quad] = values;
    }
    if constexpr (l < highest_l) {
      if (l < tables.layout.highest_l) write_harmonics<l + 1>(harmonics, row);
    }
  }

  // A lane's quads are `first_quad` and those a warp's width apart.
  TESSERA_DEVICE void sum_quads(Thread thread, Shared& shared, const BondSpline<Real>& bond,
                                const Vec4<Real>* separations, int count, int first_quad,
                                Quad<Real> (&sums)[quads_per_lane]) const {
    QuadSource sources[quads_per_lane];
#pragma unroll
    for (int k = 0; k < quads_per_lane; ++k)
      sources[k] = load(tables.sources + min(first_quad + k * warp_size, tables.layout.quads - 1));
#pragma unroll 1
    for (int first = 0; first < count; first += warp_size) {
      const int present = min(count - first, warp_size);
      if (thread.lane() < present) {
        const Vec4<Real> separation = separations[first + thread.lane()];
        shared.places[thread.lane()] = tables.place(bond, separation.w);
        Harmonics<Real, highest_l> harmonics(separation.xyz);
        write_harmonics<0>(harmonics, shared.harmonics[thread.lane()]);
      }
      thread.sync_warp();
#pragma unroll 4
      for (int j = 0; j < present; ++j) {
        const SplinePlace<Real> place = shared.places[j];
#pragma unroll
        for (int k = 0; k < quads_per_lane; ++k) {
          const Cubic<Real> cubic = load(tables.cubics + (place.first_cubic + sources[k].function));
          const Real radial = cubic.at(place.fraction).value;
          const Quad<Real> angular = shared.harmonics[j][sources[k].harmonics];
#pragma unroll
          for (int m = 0; m < quad_size; ++m) sums[k].part[m] += radial * angular.part[m];
        }
      }
      thread.sync_warp();
    }
  }

  // Gives the atom a column among those of its element.
  TESSERA_DEVICE Real* take_column(Thread thread, int element) const {
    const int place = thread.lane() == 0 ? atomic_add(chunk.columns_used + element, 1) : 0;
    const int column =
        element * chunk.tiles_per_element * Chunk::tile_size + thread.shuffle(place, 0);
    Real* values = chunk.tile(tables.layout, column / Chunk::tile_size) + column % Chunk::tile_size;
    if (thread.lane() == 0) {
      chunk.atom_of_column[column] = thread.block();
      values[tables.layout.projections() * Chunk::tile_size] = 1;
    }
    return values;
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    const AceLayout& layout = tables.layout;
    const int atom = chunk.first_atom + thread.block();
    AceSite site{0, load(element_of_type + load(&slots.info[atom].type)), 0};
    if ((load(groups + atom) & listed_group) == 0) site.element = AceSite::no_element;
    if (site.element != AceSite::no_element) {
      Real* column = take_column(thread, site.element);
#pragma unroll 1
      for (int element = 0; element < layout.elements; ++element) {
        const BondSpline<Real> bond = tables.bond(site.element, element);
        const int begin = site.neighbors;
        site.neighbors = find_neighbors(thread, element, bond.cutoff_sq, begin);
#pragma unroll 1
        for (int first = 0; first < layout.quads; first += quads_per_lane * warp_size) {
          Quad<Real> sums[quads_per_lane]{};
          sum_quads(thread, shared, bond,
                    chunk.separations + chunk.first_neighbor(thread.block()) + begin,
                    site.neighbors - begin, first + thread.lane(), sums);
          if (first == 0) site.core += sums[0].part[0];
#pragma unroll
          for (int k = 0; k < quads_per_lane; ++k) {
            const int quad = first + thread.lane() + k * warp_size;
            if (quad >= layout.quads) continue;
            Real* values = column + (element * layout.quads + quad) * quad_size * Chunk::tile_size;
#pragma unroll
            for (int m = 0; m < quad_size; ++m) values[m * Chunk::tile_size] = sums[k].part[m];
          }
        }
      }
    }
    if (thread.lane() == 0) chunk.sites[thread.block()] = site;
  }
};

}  // namespace tessera
