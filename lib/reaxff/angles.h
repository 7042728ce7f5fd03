// A team takes an owned atom, and each lane some of the angles between its strong bonds: their
// bending, their penalty and their conjugation.
#pragma once

#include "lib/reaxff/bonded_inputs.h"

namespace tessera::reaxff {

struct Angles : BondedInputs {
  static constexpr int resident_blocks = 4;

  // What all angles of an atom share.
  struct Apex {
    double sum;
    // The share of a type's angle by which the best one is bent, by the atom's pi character.
    Sloped<double> bend;
    // The slopes of that character: by the sum, and by an order over its seventh power.
    double character_by_sum, character_by_order;
    Sloped<double> penalty, conjugation;  // factors, by the sum
  };

  // The sums over an angle's types.
  struct Slopes {
    double by_orders[2], by_end_sums[2];
    double by_angle;
  };

  struct Totals {
    TermEnergy bending{Term::angle}, penalty{Term::penalty}, conjugation{Term::angle_conjugation};
    double by_sum = 0, by_character = 0;
    Vec3d force{};
  };

  TESSERA_DEVICE Apex apex_of(const Element& element, double sum, double pi_sum,
                              double eighth_powers) const {
    const General& g = general();
    const LonePairs pairs = lone_pairs(g, element, sum);
    const Sloped<double> excess = Sloped<double>{sum - element.valency_boc, 1} +
                                  pairs.count * (pairs.bends_angles ? g.val8 : 0);
    const double product = std::exp(-eighth_powers);
    const double character = pi_sum + (product - 1) * excess.value;

    // It rises from 0 to 2, symmetrically about 1.
    const double from_end = min(character, 2 - character);
    const double power = from_end > 0 ? std::exp(g.val9 * std::log(from_end)) : 0;
    const double smooth = character <= 1 ? power : 2 - power;
    const double smooth_slope = from_end > 0 ? g.val9 * power / from_end : 0;
    const double straight = std::exp(g.val10 * (smooth - 2));
    return {sum,
            {1 - straight, -g.val10 * straight * smooth_slope},
            (product - 1) * excess.slope,
            -8 * product * excess.value,
            double_step(-g.pen3, g.pen4, sum - element.valency),
            logistic(1, g.coa2, sum - element.valency_val)};
  }

  // The orders are less the least strong one.
  TESSERA_DEVICE void add_bending(const AngleType& type, const Element& element, const Apex& apex,
                                  const double (&orders)[2], double angle, Slopes& slopes,
                                  Totals& totals) const {
    const auto strength = [&](double order) {
      const double exponent = element.val3 * std::exp(type.val4 * std::log(order));
      const double decay = std::exp(-exponent);
      return Sloped<double>{1 - decay, type.val4 * exponent * decay * reciprocal(order)};
    };
    const Sloped<double> first = strength(orders[0]);
    const Sloped<double> second = strength(orders[1]);
    const Sloped<double> stiffness =
        double_step(general().val6, -type.val7, apex.sum - element.valency_boc) *
            (1 - element.val5) +
        Sloped<double>{element.val5, 0};

    const double off = angle - (180 - type.theta * apex.bend.value) * degree;
    const double well = type.val1 * std::exp(-type.val2 * square(off));
    const double shape = max(type.val1, 0.0) - well;
    const double both = first.value * second.value;
    const double by_angle = 2 * type.val2 * off * well * both * stiffness.value;
    totals.bending.value += both * stiffness.value * shape;
    totals.by_sum += both * stiffness.slope * shape;
    totals.by_character += by_angle * type.theta * degree * apex.bend.slope;
    slopes.by_angle += by_angle;
    slopes.by_orders[0] += first.slope * second.value * stiffness.value * shape;
    slopes.by_orders[1] += first.value * second.slope * stiffness.value * shape;
  }

  TESSERA_DEVICE void add_penalty(double height, const Apex& apex, const double (&orders)[2],
                                  Slopes& slopes, Totals& totals) const {
    const double rate = general().pen2;
    const Sloped<double> energy =
        apex.penalty * (height * std::exp(-rate * (square(orders[0] - 2) + square(orders[1] - 2))));
    totals.penalty.value += energy.value;
    totals.by_sum += energy.slope;
#pragma unroll
    for (int k = 0; k < 2; ++k) slopes.by_orders[k] -= 2 * rate * (orders[k] - 2) * energy.value;
  }

  TESSERA_DEVICE void add_conjugation(double height, const Apex& apex, const Bond (&bonds)[2],
                                      const double (&orders)[2], Slopes& slopes,
                                      Totals& totals) const {
    const General& g = general();
    double rests[2];
    double exponent = 0;
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      rests[k] = load(&net.valences[bonds[k].site].sum) - orders[k];
      exponent -= g.coa3 * square(rests[k]) + g.coa4 * square(orders[k] - 1.5);
    }
    const Sloped<double> energy = apex.conjugation * (height * std::exp(exponent));
    totals.conjugation.value += energy.value;
    totals.by_sum += energy.slope;
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      const double by_rest = -2 * g.coa3 * rests[k] * energy.value;
      slopes.by_end_sums[k] += by_rest;
      slopes.by_orders[k] -= by_rest + 2 * g.coa4 * (orders[k] - 1.5) * energy.value;
    }
  }

  TESSERA_DEVICE void add_angle(const Team& team, const Apex& apex, const int (&indices)[2],
                                TermSink& sink, Totals& totals) const {
    const Bond bonds[] = {load(net.bonds + indices[0]), load(net.bonds + indices[1])};
    const Span types =
        load(net.tables.angle_spans +
             net.tables.index(bonds[0].element, team.site.element, bonds[1].element));
    if (types.count == 0 || order(indices[0]) * order(indices[1]) <= general().least_product)
      return;
    const double orders[] = {order(indices[0]) - general().strong_order,
                             order(indices[1]) - general().strong_order};
    const Arm arms[] = {Arm(bonds[0].vector), Arm(bonds[1].vector)};
    const double cosine = clamp(dot(arms[0].direction, arms[1].direction), -1.0, 1.0);
    const double angle = std::acos(cosine);

    Slopes slopes{};
#pragma unroll 1
    for (int k = 0; k < types.count; ++k) {
      const AngleType& type = net.tables.angles[types.first + k];
      add_bending(type, net.tables.elements[team.site.element], apex, orders, angle, slopes,
                  totals);
      if (type.pen1 != 0) add_penalty(type.pen1, apex, orders, slopes, totals);
      if (type.coa1 != 0) add_conjugation(type.coa1, apex, bonds, orders, slopes, totals);
    }

    constexpr double least_sine_sq = 1e-10;
    const double pull =
        slopes.by_angle * inverse_sqrt(max((1 - cosine) * (1 + cosine), least_sine_sq));
    Tensor<double> virial{};
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      add(&net.order_slopes[indices[k]].total, slopes.by_orders[k]);
      add(net.sum_slopes + bonds[k].site, slopes.by_end_sums[k]);
      const Vec3d force = arms[k].cosine_gradient(arms[1 - k], cosine) * pull;
      sink.push(bonds[k].site, force);
      totals.force -= force;
      virial += outer(bonds[k].vector, force);
    }
    if (sink.tallies()) sink.tally({bonds[0].site, team.index, bonds[1].site}, 0, virial);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Team team(thread, net.sites, net.slots.owned);
    double pi_sum = 0;
    double eighth_powers = 0;
    team.for_each_bond([&](int index) {
      const Orders orders = load(net.orders + index);
      pi_sum += orders.pi + orders.double_pi;
      eighth_powers += square(square(square(orders.total)));
    });
    pi_sum = Team::sum(thread, pi_sum);
    eighth_powers = Team::sum(thread, eighth_powers);

    TermSink sink = this->sink();
    Totals totals;
    Apex apex{};
    const int strong = team.is_active() ? load(net.strong_counts + team.index) : 0;
    if (strong >= 2) {
      apex = apex_of(net.tables.elements[team.site.element], load(&net.valences[team.index].sum),
                     pi_sum, eighth_powers);
      // The lanes take turns through the triangle of first > second.
#pragma unroll 1
      for (int first = 1, second = team.share;; second += Team::size) {
        while (second >= first) second -= first++;
        if (first >= strong) break;
        add_angle(team, apex, {strong_bond(team.site, first), strong_bond(team.site, second)}, sink,
                  totals);
      }
      sink.push(team.index, totals.force);
      sink.tally({team.index, team.index},
                 totals.bending.value + totals.penalty.value + totals.conjugation.value, {});
      add(net.sum_slopes + team.index, totals.by_sum + totals.by_character * apex.character_by_sum);
    }

    const double by_character = Team::sum(thread, totals.by_character);
    team.for_each_bond([&](int index) {
      const double total = order(index);
      OrderSlopes& slopes = net.order_slopes[index];
      add(&slopes.total,
          by_character * apex.character_by_order * total * square(total * square(total)));
      slopes.pi += by_character;
      slopes.double_pi += by_character;
    });
    finish(thread, sink, totals.bending, totals.penalty, totals.conjugation);
  }
};

}  // namespace tessera::reaxff
