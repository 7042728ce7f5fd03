// A few lanes take one axis, and each some of the pairs of strong bonds at its two ends: their
// torsion and their conjugation.
#pragma once

#include "lib/reaxff/bonded_inputs.h"

namespace tessera::reaxff {

// An outer bond of a torsion, in the frame of the axis that leaves its apex.
struct Wing {
  // In line with the axis, the energy has a cusp. The wing then feels no force.
  static constexpr double least_sine = 1e-8;

  Vec3d across;  // a unit vector
  double cosine, sine, per_sine, per_length;

  TESSERA_DEVICE Wing(const Arm& arm, Vec3d axis)
      : cosine(dot(arm.direction, axis)), per_length(arm.per_length) {
    across = arm.direction - axis * cosine;
    const double sine_sq = norm_sq(across);
    per_sine = sine_sq > square(least_sine) ? inverse_sqrt(sine_sq) : 0;
    sine = sine_sq * per_sine;
    across = across * per_sine;
  }

  // The force on its end, from the energy's slopes by its sine and by the dihedral's cosine.
  TESSERA_DEVICE Vec3d force(Vec3d axis, const Wing& other, double dihedral, double by_sine,
                             double by_dihedral) const {
    return ((across * cosine - axis * sine) * (by_sine * cosine) +
            (other.across - across * dihedral) * (by_dihedral * per_sine)) *
           -per_length;
  }
};

struct Torsions : BondedInputs {
  static constexpr int lanes = 4;

  struct Axis {
    int start;
    Site sites[2];
    Bond bond;
    double order;
    Sloped<double> lack;  // of pi order, by either atom's sum of orders
  };

  // Of one lane's torsions about an axis.
  struct Totals {
    double by_order, by_pi;
    Vec3d forces[2];
  };

  struct Candidate {
    int bonds[2];
    const TorsionType* type;  // null if there is no such torsion
  };

  TESSERA_DEVICE Axis axis_of(BondJob job) const {
    const Bond bond = load(net.bonds + job.bond);
    const Site start = load(net.sites + job.site);
    const double excess =
        load(&net.valences[job.site].sum) - net.tables.elements[start.element].valency_boc +
        (load(&net.valences[bond.site].sum) - net.tables.elements[bond.element].valency_boc);
    const Sloped<double> step = double_step(-general().tor3, general().tor4, excess);
    return {job.site,
            {start, load(net.sites + bond.site)},
            bond,
            order(job.bond),
            {2 - load(&net.orders[job.bond].pi) - step.value, -step.slope}};
  }

  TESSERA_DEVICE Candidate candidate(BondJob job, const Axis& axis, int first, int second) const {
    Candidate found{{strong_bond(axis.sites[0], first), strong_bond(axis.sites[1], second)},
                    nullptr};
    if (found.bonds[0] == job.bond ||
        order(found.bonds[0]) * axis.order * order(found.bonds[1]) <= general().strong_order) {
      return found;
    }
    const Bond near = load(net.bonds + found.bonds[0]);
    const Bond far = load(net.bonds + found.bonds[1]);
    // One site stands for all images of an atom, so only the vectors tell those apart.
    constexpr double same_place_sq = 1e-12;
    const Vec3d end = axis.bond.vector + far.vector;
    if (norm_sq(end) < same_place_sq || norm_sq(end - near.vector) < same_place_sq) return found;
    const TorsionType* type =
        net.tables.torsions +
        net.tables.index(near.element, axis.sites[0].element, axis.bond.element, far.element);
    if (load(type).acts()) found.type = type;
    return found;
  }

  TESSERA_DEVICE void add_torsion(const Axis& axis, const Candidate& found, TermSink& sink,
                                  Totals& totals, TermEnergy& torsion,
                                  TermEnergy& conjugation) const {
    const General& g = general();
    const TorsionType type = load(found.type);
    const Bond near = load(net.bonds + found.bonds[0]);
    const Bond far = load(net.bonds + found.bonds[1]);
    const Arm line(axis.bond.vector);
    const Wing first(Arm(near.vector), line.direction);
    const Wing second(Arm(far.vector), -line.direction);
    const double w = clamp(dot(first.across, second.across), -1.0, 1.0);
    const double sines = first.sine * second.sine;

    const double orders[] = {order(found.bonds[0]) - g.strong_order, axis.order - g.strong_order,
                             order(found.bonds[1]) - g.strong_order};
    double rises[3];
    double off_sq = 0;
#pragma unroll
    for (int k = 0; k < 3; ++k) {
      rises[k] = 1 - std::exp(-g.tor2 * orders[k]);
      off_sq += square(orders[k] - 1.5);
    }
    const double strength = rises[0] * rises[1] * rises[2];
    const double v2 = type.v2 * std::exp(type.tor1 * square(axis.lack.value));
    const double shape =
        (type.v1 * (1 + w) + type.v3 * (1 + w * (4 * square(w) - 3))) / 2 + v2 * (1 - square(w));
    const double shape_slope = (type.v1 + type.v3 * (12 * square(w) - 3)) / 2 - 2 * v2 * w;
    const double height = type.cot1 * std::exp(-g.cot2 * off_sq);
    const double twisted = strength * sines * shape;
    const double conjugated = height * (1 + (square(w) - 1) * sines);
    torsion.value += twisted;
    conjugation.value += conjugated;

    const auto by_order = [&](int k) {
      return g.tor2 * (1 - rises[k]) * rises[(k + 1) % 3] * rises[(k + 2) % 3] * sines * shape -
             2 * g.cot2 * (orders[k] - 1.5) * conjugated;
    };
    add(&net.order_slopes[found.bonds[0]].total, by_order(0));
    add(&net.order_slopes[found.bonds[1]].total, by_order(2));
    totals.by_order += by_order(1);
    totals.by_pi -= 2 * type.tor1 * axis.lack.value * v2 * (1 - square(w)) * strength * sines;

    const double by_sines = strength * shape + height * (square(w) - 1);
    const double by_w = (strength * shape_slope + 2 * height * w) * sines;
    const Vec3d on_near = first.force(line.direction, second, w, by_sines * second.sine, by_w);
    const Vec3d on_far = second.force(-line.direction, first, w, by_sines * first.sine, by_w);
    // The forces across the axis cancel the torque of those two.
    const Vec3d torque = cross(near.vector, on_near) + cross(far.vector, on_far);
    const Vec3d on_axis = cross(line.direction, torque) * line.per_length;
    sink.push(near.site, on_near);
    sink.push(far.site, on_far);
    totals.forces[0] -= on_near + on_axis;
    totals.forces[1] += on_axis - on_far;
    if (!sink.tallies()) return;
    sink.tally({axis.start, axis.bond.site}, twisted + conjugated, {});
    sink.tally(
        {near.site, axis.start, axis.bond.site, far.site}, 0,
        outer(near.vector, on_near) + outer(axis.bond.vector, on_axis) + outer(far.vector, on_far));
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    TermSink sink = this->sink();
    TermEnergy torsion{Term::torsion}, conjugation{Term::torsion_conjugation};
    for_each_job<lanes>(thread, net.axes, net.counts->axes, [&](BondJob job, int share) {
      const Axis axis = axis_of(job);
      const int width = load(net.strong_counts + axis.bond.site);
      const int pairs = load(net.strong_counts + job.site) * width;
      Totals totals{};
#pragma unroll 1
      for (int pair = share; pair < pairs;) {
        // A loop of its own, so that the lanes compute their torsions together.
        Candidate found{};
#pragma unroll 1
        for (; found.type == nullptr && pair < pairs; pair += lanes)
          found = candidate(job, axis, pair / width, pair % width);
        if (found.type != nullptr) add_torsion(axis, found, sink, totals, torsion, conjugation);
      }
      add(&net.order_slopes[job.bond].total, totals.by_order);
      add(&net.order_slopes[job.bond].pi, totals.by_pi);
      add(net.sum_slopes + job.site, -totals.by_pi * axis.lack.slope);
      add(net.sum_slopes + axis.bond.site, -totals.by_pi * axis.lack.slope);
      sink.push(job.site, totals.forces[0]);
      sink.push(axis.bond.site, totals.forces[1]);
    });
    finish(thread, sink, torsion, conjugation);
  }
};

}  // namespace tessera::reaxff
