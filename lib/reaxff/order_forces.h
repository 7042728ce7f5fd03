// The forces through the bond orders, by the chain rule in two steps. A team takes a site.
#pragma once

#include "lib/reaxff/bonded_inputs.h"

namespace tessera::reaxff {

// From the slopes by corrected orders to those by lengths and by sums of raw orders. It computes
// the corrections again, which costs less than keeping their slopes.
struct UndoCorrections : BondedInputs {
  TESSERA_DEVICE void add_raw_slope(int site, double slope, Vec3d to_middle) const {
    if (slope == 0) return;
    atomic_add(&net.raw_slopes[site].value, slope);
    if (outputs.request.atom_virial) atomic_add(&net.raw_slopes[site].moment, to_middle * slope);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Team team(thread, net.sites, net.site_count);
    team.for_each_bond([&](int index) {
      OrderSlopes slopes = load(net.order_slopes + index);
      slopes.total += load(net.sum_slopes + team.index);
      // As for most ghosts.
      if (slopes.total == 0 && slopes.pi == 0 && slopes.double_pi == 0) return;
      const Bond bond = load(net.bonds + index);
      const BondType& type = net.tables.bond(team.site.element, bond.element);
      const RawOrders raw = raw_orders(general(), type, std::sqrt(norm_sq(bond.vector)));
      const Corrections corrections(general(), type, raw.total.value,
                                    load(net.raw_valences + team.index),
                                    load(net.raw_valences + bond.site));
      const Sloped<double> total = raw.total * (slopes.total * corrections.on_total());
      const Sloped<double> pi =
          (raw.pi * slopes.pi + raw.double_pi * slopes.double_pi) * corrections.on_pi();
      const double once = total.value + pi.value;
      const double twice = once + pi.value;
      net.length_slopes[index].energy =
          total.slope + pi.slope + once * corrections.by_order * raw.total.slope;
      const Factor& over = corrections.overcoordination;
      const Factor& one_three = corrections.one_three;
      add_raw_slope(team.index, twice * over.by_first + once * one_three.by_first,
                    bond.vector * 0.5);
      add_raw_slope(bond.site, twice * over.by_second + once * one_three.by_second,
                    bond.vector * -0.5);
    });
  }
};

// As on the CPU, an atom's virial has each of its forces act from the middle of the bond whose
// corrected order causes it.
struct StretchBonds : BondedInputs {
  TESSERA_DEVICE void operator()(Thread thread) const {
    const Team team(thread, net.sites, net.site_count);
    TermSink sink = this->sink();
    Vec3d own_force{};
    team.for_each_bond([&](int index) {
      const Bond bond = load(net.bonds + index);
      const LengthSlopes slopes = load(net.length_slopes + index);
      const RawSlope raw = load(net.raw_slopes + team.index);
      const Vec3d direction = Arm(bond.vector).direction;
      const Vec3d force = direction * -(slopes.energy + raw.value * slopes.raw_order);
      sink.push(bond.site, force);
      own_force -= force;
      if (!sink.tallies()) return;
      const Vec3d gradient = direction * slopes.raw_order;
      sink.tally({team.index, bond.site}, 0, outer(bond.vector, direction * -slopes.energy));
      sink.tally({team.index, team.index}, 0, outer(-raw.moment, gradient));
      sink.tally({bond.site, bond.site}, 0, outer(raw.moment - bond.vector * raw.value, gradient));
    });
    own_force = warp_sum<Team::size>(thread, own_force);
    if (team.leads()) sink.push(team.index, own_force);
    finish(thread, sink);
  }
};

}  // namespace tessera::reaxff
