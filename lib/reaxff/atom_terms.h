// A team takes an owned atom: its half of each bond's energy, and the energies of its lone pairs,
// its coordination and its charge. It also lists the bonds that are axes of torsions, and those
// that give a hydrogen a donor.
#pragma once

#include "lib/reaxff/bonded_inputs.h"

namespace tessera::reaxff {

// Over- and undercoordination, with the slopes by the three sums that they depend on.
struct Coordination {
  double energy = 0;
  double by_sum = 0;       // of the orders
  double by_strength = 0;  // the same, each weighted with its bond's depth
  double by_pi = 0;        // the pi orders, each weighted with its neighbour's excess

  Coordination() = default;
  TESSERA_DEVICE Coordination(const General& general, const Element& element,
                              const Valence& valence, double strength, double pi_sum) {
    const Sloped<double> deficit = valence.deficit * (element.is_light != 0 ? 1.0 : 0.0);
    const Sloped<double> weight = logistic(general.ovun3, general.ovun4, pi_sum);
    const double excess = valence.excess - deficit.value * weight.value;

    const double per_sum = reciprocal(excess + element.valency + 1e-8);
    const Sloped<double> over = Sloped<double>{excess * per_sum, (1 - excess * per_sum) * per_sum} *
                                logistic(1, element.ovun2, excess);
    const Sloped<double> under =
        (exponential(element.ovun5, -general.ovun6, excess) + Sloped<double>{-element.ovun5, 0}) *
        logistic(1, -element.ovun2, excess);
    const Sloped<double> damping = logistic(general.ovun7, general.ovun8, pi_sum);

    const Sloped<double> both = over * strength + under * damping.value;
    energy = both.value;
    by_sum = both.slope * (1 - deficit.slope * weight.value);
    by_strength = over.value;
    by_pi = under.value * damping.slope - both.slope * deficit.value * weight.slope;
  }
};

struct AtomTerms : BondedInputs {
  static constexpr double least_donor_order = 0.01;

  const double* charges;
  const double* potentials;  // null without ACKS2

  // One bond's energies, and their slopes.
  struct BondTerms {
    double energy = 0;
    OrderSlopes by_orders{};
    double by_own_sum = 0, by_other_sum = 0;
  };

  TESSERA_DEVICE BondTerms half_bond(const BondType& type, const Orders& orders, const Valence& own,
                                     const Valence& other) const {
    const double power = orders.sigma > 0 ? std::exp(type.be2 * std::log(orders.sigma)) : 0;
    const double depth = type.sigma_depth * std::exp(type.be1 * (1 - power)) / 2;
    const double by_sigma = -depth * (1 - type.be1 * type.be2 * power);
    BondTerms terms{
        -depth * orders.sigma -
            (type.pi_depth * orders.pi + type.double_pi_depth * orders.double_pi) / 2,
        {by_sigma, -by_sigma - type.pi_depth / 2, -by_sigma - type.double_pi_depth / 2}};
    if (type.stabilizes_triple_bond == 0 || orders.total < 1) return terms;

    const General& g = general();
    const double off = orders.total - 2.5;
    const double height = g.trip1 * std::exp(-g.trip2 * square(off)) / 2;
    const Sloped<double> gate = logistic(25, g.trip3, own.excess + other.excess) * height;
    const Sloped<double> own_rest = exponential(1.0, g.trip4, own.sum - orders.total);
    const Sloped<double> other_rest = exponential(1.0, g.trip4, other.sum - orders.total);
    const double rests = own_rest.value + other_rest.value;
    terms.energy += gate.value * rests;
    terms.by_orders.total += gate.value * rests * (g.trip4 - 2 * g.trip2 * off);
    terms.by_own_sum = gate.slope * rests + gate.value * own_rest.slope;
    terms.by_other_sum = gate.slope * rests + gate.value * other_rest.slope;
    return terms;
  }

  // Keeps C2 from forming a triple bond. Returns the energy.
  TESSERA_DEVICE double add_dicarbon(double order, double excess, BondTerms& terms) const {
    const double over = order - excess - 0.04 * square(square(excess)) - 3;
    if (over <= 0) return 0;
    terms.by_orders.total += 2 * general().lp3 * over;
    terms.by_own_sum -= 2 * general().lp3 * over * (1 + 0.16 * excess * square(excess));
    return general().lp3 * square(over);
  }

  TESSERA_DEVICE static double neighbor_excess(const Element& element, const Valence& other) {
    return other.excess - (element.is_light != 0 ? other.deficit.value : 0);
  }

  // Only one of a bond's two copies is an axis.
  TESSERA_DEVICE bool is_axis(const Team& team, const Bond& bond, double order) const {
    if (order <= general().strong_order || load(net.strong_counts + team.index) < 2 ||
        load(net.strong_counts + bond.site) < 2) {
      return false;
    }
    const int other_id = load(&net.sites[bond.site].id);
    if (team.site.id != other_id) return team.site.id < other_id;
    const Vec3d d = bond.vector;
    return (d.z != 0 ? d.z : (d.y != 0 ? d.y : d.x)) > 0;
  }

  TESSERA_DEVICE void list_jobs(const Team& team, int index, const Bond& bond, double order) const {
    if (is_axis(team, bond, order))
      net.axes[atomic_add(&net.counts->axes, 1)] = {team.index, index};
    const Element* elements = net.tables.elements;
    if (order >= least_donor_order && elements[team.site.element].role == HydrogenRole::hydrogen &&
        elements[bond.element].role == HydrogenRole::acceptor) {
      net.donors[atomic_add(&net.counts->donors, 1)] = {team.index, index};
    }
  }

  TESSERA_DEVICE double polarization(const Element& element, int atom) const {
    const double charge = load(charges + atom);
    const double potential = potentials != nullptr ? load(potentials + atom) : 0;
    return electron_volt * charge *
           (element.electronegativity + element.hardness / 2 * charge + potential);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Team team(thread, net.sites, net.slots.owned);
    const Element& element = net.tables.elements[max(team.site.element, 0)];
    double strength = 0;
    double pi_sum = 0;
    team.for_each_bond([&](int index) {
      const Bond bond = load(net.bonds + index);
      const Orders orders = load(net.orders + index);
      const BondType& type = net.tables.bond(team.site.element, bond.element);
      strength += type.ovun1 * type.sigma_depth * orders.total;
      pi_sum +=
          neighbor_excess(element, load(net.valences + bond.site)) * (orders.pi + orders.double_pi);
    });
    strength = Team::sum(thread, strength);
    pi_sum = Team::sum(thread, pi_sum);

    const bool counts =
        team.is_active() && (team.site.bonds.count > 0 || general().counts_lone_atoms != 0);
    const Valence own = counts ? load(net.valences + team.index) : Valence{};
    const Coordination coordination =
        counts ? Coordination(general(), element, own, strength, pi_sum) : Coordination();

    TermSink sink = this->sink();
    TermEnergy bonds{Term::bond}, lone{Term::lone_pair}, atom{Term::coordination};
    TermEnergy charge{Term::polarization};
    double by_own_sum = 0;
    team.for_each_bond([&](int index) {
      const Bond bond = load(net.bonds + index);
      const Orders orders = load(net.orders + index);
      const Valence other = load(net.valences + bond.site);
      const BondType& type = net.tables.bond(team.site.element, bond.element);
      BondTerms terms = half_bond(type, orders, own, other);
      const double dicarbon =
          type.is_dicarbon != 0 ? add_dicarbon(orders.total, own.excess, terms) : 0;
      bonds.value += terms.energy;
      lone.value += dicarbon;
      sink.tally({team.index, bond.site}, terms.energy + dicarbon, {});

      const double by_pi = coordination.by_pi * neighbor_excess(element, other);
      net.order_slopes[index] = {
          terms.by_orders.total + coordination.by_strength * type.ovun1 * type.sigma_depth,
          terms.by_orders.pi + by_pi, terms.by_orders.double_pi + by_pi};
      by_own_sum += terms.by_own_sum;
      add(net.sum_slopes + bond.site,
          terms.by_other_sum + coordination.by_pi * (orders.pi + orders.double_pi) *
                                   (1 - (element.is_light != 0 ? other.deficit.slope : 0)));
      list_jobs(team, index, bond, orders.total);
    });

    if (team.leads()) {
      Sloped<double> pairs{};
      if (counts) {
        const double deficit = lone_pairs(general(), element, own.sum).deficit;
        pairs = Sloped<double>{deficit, 1} * logistic(1, -75, deficit) * element.lp2;
      }
      by_own_sum += coordination.by_sum + pairs.slope * own.deficit.slope;
      lone.value += pairs.value;
      atom.value = coordination.energy;
      charge.value = polarization(element, team.index);
      sink.tally({team.index, team.index}, pairs.value + atom.value + charge.value, {});
    }
    add(net.sum_slopes + team.index, by_own_sum);
    finish(thread, sink, bonds, lone, atom, charge);
  }
};

}  // namespace tessera::reaxff
