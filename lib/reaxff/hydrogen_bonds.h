// Several lanes take the bond from a hydrogen to a donor, and each searches its share of the
// hydrogen's list for acceptors.
#pragma once

#include "lib/reaxff/bonded_inputs.h"

namespace tessera::reaxff {

struct HydrogenBonds : BondedInputs {
  static constexpr int lanes = 16;
  static constexpr int resident_blocks = 4;

  AtomList::View list;

  struct Donor {
    int hydrogen;
    Vec3d origin;
    Bond bond;
    int id;
    double order;
    const HydrogenBondType* types;  // by the acceptor
  };

  struct Totals {
    double by_order;
    Vec3d on_donor, on_hydrogen;
  };

  // A bit for each entry that is an acceptor in range. The batch's loads overlap.
  TESSERA_DEVICE unsigned acceptors(const Donor& donor, const NeighborBatch& batch) const {
    unsigned bits = 0;
#pragma unroll
    for (int k = 0; k < NeighborBatch::size; ++k) {
      const Place other = load(net.places + batch.entry[k].slot());
      const bool accepts = load(&donor.types[other.element].length) > 0;
      const bool is_near =
          norm_sq(other.position - donor.origin) <= square(general().longest_hydrogen_bond);
      bits |= accepts && is_near ? 1U << k : 0;
    }
    return bits;
  }

  TESSERA_DEVICE double add_bond(const Donor& donor, int slot, TermSink& sink,
                                 Totals& totals) const {
    const Place acceptor = load(net.places + slot);
    const HydrogenBondType type = load(donor.types + acceptor.element);
    const Vec3d vector = acceptor.position - donor.origin;
    const Arm near(donor.bond.vector);
    const Arm far(vector);
    const double cosine = dot(near.direction, far.direction);
    const double closeness = type.length * far.per_length;
    const double stretch = reciprocal(closeness);
    const double weakness = std::exp(-type.hb2 * donor.order);
    const double height = type.hb1 * std::exp(-type.hb3 * (closeness + stretch - 2));
    const double alignment = square(1 - cosine) / 4;
    const double energy = height * (1 - weakness) * alignment;

    const double pull = height * (1 - weakness) * (1 - cosine) / 2;
    const Vec3d on_donor = near.cosine_gradient(far, cosine) * pull;
    const Vec3d on_acceptor =
        far.cosine_gradient(near, cosine) * pull +
        far.direction * (type.hb3 * (stretch - closeness) * far.per_length * energy);
    totals.by_order += height * type.hb2 * weakness * alignment;
    totals.on_donor += on_donor;
    totals.on_hydrogen -= on_donor + on_acceptor;
    sink.push(slot, on_acceptor);
    if (sink.tallies()) {
      sink.tally({donor.bond.site, donor.hydrogen, slot}, energy,
                 outer(donor.bond.vector, on_donor) + outer(vector, on_acceptor));
    }
    return energy;
  }

  // Returns the energy.
  TESSERA_DEVICE double add_bonds(BondJob job, int share, TermSink& sink) const {
    const Bond bond = load(net.bonds + job.bond);
    const Place hydrogen = load(net.places + job.site);
    const Donor donor{
        job.site,
        hydrogen.position,
        bond,
        load(&net.sites[bond.site].id),
        order(job.bond),
        net.tables.hydrogen_bonds + net.tables.index(bond.element, hydrogen.element, 0)};
    const int batches = divide_up(load(list.counts + job.site), NeighborBatch::size);
    Totals totals{};
    double energy = 0;
    unsigned bits = 0;
#pragma unroll 1
    for (int batch = share - lanes;;) {
      // A loop of its own, so that the lanes compute their bonds together.
#pragma unroll 1
      while (bits == 0 && (batch += lanes) < batches)
        bits = acceptors(donor, load(&list.batch(job.site, batch)));
      if (bits == 0) break;
      const int bit = highest_bit(bits);
      bits ^= 1U << bit;
      const int slot = load(list.batch(job.site, batch).entry + bit).slot();
      if (load(net.slots.id + slot) != donor.id) energy += add_bond(donor, slot, sink, totals);
    }
    add(&net.order_slopes[job.bond].total, totals.by_order);
    sink.push(bond.site, totals.on_donor);
    sink.push(job.site, totals.on_hydrogen);
    return energy;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    TermSink sink = this->sink();
    TermEnergy energy{Term::hydrogen_bond};
    const int jobs = net.counts->donors;
    const int stride = thread.blocks() * (block_size / lanes);
#pragma unroll 1
    for (int first = 0; first < jobs; first += stride) {
      const int job = first + thread.global_index() / lanes;
      if (job < jobs)
        energy.value += add_bonds(load(net.donors + job), thread.index() % lanes, sink);
      thread.sync_warp();
    }
    finish(thread, sink, energy);
  }
};

}  // namespace tessera::reaxff
