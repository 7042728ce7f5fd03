// Several lanes take the bond from a hydrogen to a donor, and each searches its share of the
// hydrogen's list for acceptors.
#pragma once

#include "lib/reaxff/bonded_inputs.h"

namespace tessera::reaxff {

struct HydrogenBonds : BondedInputs {
  static constexpr int lanes = 16;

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

  TESSERA_DEVICE bool accepts(const Donor& donor, int slot) const {
    const int element = load(net.elements + slot);
    return load(&donor.types[element].length) > 0 &&
           norm_sq(load(net.places + slot).position - donor.origin) <=
               square(general().longest_hydrogen_bond) &&
           load(net.slots.id + slot) != donor.id;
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

  TESSERA_DEVICE void operator()(Thread thread) const {
    TermSink sink = this->sink();
    TermEnergy energy{Term::hydrogen_bond};
    for_each_job<lanes>(thread, net.donors, net.counts->donors, [&](BondJob job, int share) {
      const Bond bond = load(net.bonds + job.bond);
      const Place hydrogen = load(net.places + job.site);
      const Donor donor{
          job.site,
          hydrogen.position,
          bond,
          load(&net.sites[bond.site].id),
          order(job.bond),
          net.tables.hydrogen_bonds + net.tables.index(bond.element, hydrogen.element, 0)};
      const int entries = load(list.counts + job.site);
      Totals totals{};
#pragma unroll 1
      for (int entry = share; entry < entries;) {
        // A loop of its own, so that the lanes compute their bonds together.
        int acceptor = -1;
#pragma unroll 1
        for (; acceptor < 0 && entry < entries; entry += lanes) {
          const int slot = load(&list.entry(job.site, entry)).slot();
          if (accepts(donor, slot)) acceptor = slot;
        }
        if (acceptor >= 0) energy.value += add_bond(donor, acceptor, sink, totals);
      }
      add(&net.order_slopes[job.bond].total, totals.by_order);
      sink.push(bond.site, totals.on_donor);
      sink.push(job.site, totals.on_hydrogen);
    });
    finish(thread, sink, energy);
  }
};

}  // namespace tessera::reaxff
